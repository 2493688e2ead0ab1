import { useAtomValue } from 'jotai';
import { Megaphone, MonitorCheck } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { commandsAt, type Screen } from '../../model/screen.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Logo } from '../../ui/Logo.tsx';
import { sized } from '../../ui/sized.ts';
import { reportStatus } from './check-in.ts';
import { Controls } from './Controls.tsx';
import { Header } from './Header.tsx';
import { Notice } from './Notice.tsx';
import { resultsAtom } from './results.ts';
import styles from './Show.module.css';
import { SlideView } from './SlideView.tsx';
import { useRotation } from './use-rotation.ts';
import { loadViews } from './when-drawn.ts';

const measureStage = sized();

interface ShowProps {
  screen: Screen;
  /** By the server's clock. */
  now: number;
  hasPointer: boolean;
}

/** What a paired screen shows. */
export function Show({ screen, now, hasPointer }: ShowProps): ReactNode {
  const { featuredBoard, announcement, notice, presenter, isIdentifying } = commandsAt(screen, now);
  const rotation = useRotation(featuredBoard !== undefined, presenter !== undefined);
  const { shown, coming, isPaused } = rotation;
  const isHeldUp = Object.keys(useAtomValue(resultsAtom).stale).length > 0;
  const board = shown?.board;

  useEffect(() => void loadViews(), []);
  useEffect(() => reportStatus({ board, paused: isPaused }), [board, isPaused]);

  return (
    <div className={styles.show}>
      <Header rotation={rotation} now={now} presenter={presenter} />
      {announcement && (
        <p role="status" className={styles.announcement}>
          <Megaphone aria-hidden />
          {announcement}
        </p>
      )}
      <main ref={measureStage} className={`sized ${styles.stage}`}>
        {[shown, coming]
          .filter((slide) => slide !== undefined)
          .map((slide) => (
            <SlideView
              key={slide.key}
              slide={slide}
              isHidden={slide === coming}
              onReady={rotation.reveal}
            />
          ))}
        {!shown && (
          <div className={styles.idle}>
            {featuredBoard || screen.playlist.length > 0 ? (
              <>
                <Logo />
                {isHeldUp && <p role="status">Waiting for the runner to work out the numbers.</p>}
              </>
            ) : (
              <EmptyState icon={MonitorCheck} title={`${screen.name} is paired`}>
                Choose its boards at {location.host}/screens
              </EmptyState>
            )}
          </div>
        )}
      </main>
      {notice && <Notice key={notice.until} {...notice} />}
      {isIdentifying && (
        <p role="status" className={styles.identity}>
          <span>This screen is</span> {screen.name}
        </p>
      )}
      <Controls rotation={rotation} isShown={hasPointer} />
    </div>
  );
}
