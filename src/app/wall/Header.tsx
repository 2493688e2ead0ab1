import { useAtomValue } from 'jotai';
import { ClockAlert, Pause, WifiOff } from 'lucide-react';
import { type CSSProperties, type ReactNode } from 'react';
import { Badge } from '../../ui/Badge.tsx';
import { clockDay, clockTime, describeMoment } from '../published/times.ts';
import { calendarAtom } from '../state/atoms.ts';
import styles from './Header.module.css';
import { useOfflineSince, useStaleSince } from './staleness.ts';
import { Subject } from './Subject.tsx';
import type { Rotation } from './use-rotation.ts';

interface HeaderProps {
  rotation: Rotation;
  now: number;
  presenter?: string;
}

export function Header({ rotation, now, presenter }: HeaderProps): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  const offlineSince = useOfflineSince();
  const { shown, slides, isPaused } = rotation;
  const staleSince = useStaleSince(shown);

  return (
    <header className={styles.header}>
      <Subject slide={shown} />
      {offlineSince !== undefined && (
        <p role="alert" className={styles.offline} data-offline>
          <WifiOff aria-hidden />
          Offline since {describeMoment(offlineSince, now, timeZone)}
        </p>
      )}
      {offlineSince === undefined && staleSince !== undefined && (
        <p role="alert" className={styles.offline} data-stale>
          <ClockAlert aria-hidden />
          Not updated since {describeMoment(staleSince, now, timeZone)}
        </p>
      )}
      {presenter && shown?.isPresented && <Badge tone="accent">{presenter} is presenting</Badge>}
      {isPaused && (
        <Badge tone="accent" icon={Pause}>
          Paused
        </Badge>
      )}
      {slides.length > 1 && <Position rotation={rotation} />}
      <time className={styles.clock} dateTime={new Date(now).toISOString()}>
        <span>{clockDay(now, timeZone)}</span> {clockTime(now, timeZone)}
      </time>
    </header>
  );
}

function Position({ rotation: { slides, shown, isTimed } }: { rotation: Rotation }): ReactNode {
  const index = slides.findIndex(({ key }) => key === shown?.key);
  return (
    <div
      role="img"
      aria-label={`${index + 1} of ${slides.length}`}
      className={styles.position}
      style={{ '--seconds': shown?.seconds } as CSSProperties}
      data-timed={isTimed || undefined}
    >
      {slides.map(({ key }, place) => (
        <span key={key} data-current={place === index || undefined} />
      ))}
    </div>
  );
}
