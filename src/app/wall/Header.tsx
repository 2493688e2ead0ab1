import clsx from 'clsx';
import { atom, useAtomValue } from 'jotai';
import { Pause, WifiOff } from 'lucide-react';
import { useMemo, type CSSProperties, type ReactNode } from 'react';
import type { LiveBoard } from '../../client/boards/live-board.ts';
import { Badge } from '../../ui/Badge.tsx';
import { describeFilter, describeRange } from '../../widgets/labels/describe-filter.ts';
import { atomOf, calendarAtom, columnsAtom } from '../state/atoms.ts';
import styles from './Header.module.css';
import { clockDay, clockTime, describeOutage } from './times.ts';
import { useOfflineSince } from './use-offline-since.ts';
import type { Rotation } from './use-rotation.ts';

export function Header({ rotation, now }: { rotation: Rotation; now: number }): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  const offlineSince = useOfflineSince();
  const { shown, slides, isPaused } = rotation;

  return (
    <header className={styles.header}>
      <div className={styles.subject}>
        {shown && <h1 className="truncate">{shown.name}</h1>}
        {shown && shown.pages > 1 && (
          <span className={styles.page}>
            {shown.page + 1} of {shown.pages}
          </span>
        )}
        {shown && <Scope board={shown.live} />}
      </div>
      {offlineSince !== undefined && (
        <p role="alert" className={styles.offline} data-offline>
          <WifiOff aria-hidden />
          {describeOutage(offlineSince, now, timeZone)}
        </p>
      )}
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

/** Says what the numbers are narrowed to, since nobody can ask the television. */
function Scope({ board }: { board: LiveBoard }): ReactNode {
  const scopeAtom = useMemo(
    () =>
      atom((get) => {
        const { timeZone } = get(calendarAtom);
        const view = get(atomOf(board.view));
        const filters = view.filters.flatMap(({ dataset, filter }) => {
          const columns = get(columnsAtom(dataset));
          return columns ? describeFilter(filter, columns, timeZone) : [];
        });
        return [...(view.range ? [describeRange(view.range, timeZone)] : []), ...filters];
      }),
    [board],
  );
  return <p className={clsx(styles.scope, 'truncate')}>{useAtomValue(scopeAtom).join(' · ')}</p>;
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
