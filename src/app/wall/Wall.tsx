import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { CHECK_IN_MS } from '../../model/screen.ts';
import { isKnownZone } from '../../model/zone.ts';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { calendarAtom } from '../state/atoms.ts';
import { useServerNow } from '../state/server-clock.ts';
import { keepCheckingIn, refusalAtom, standingAtom } from './check-in.ts';
import { keepAwake, pixelShift, usePointerActivity } from './display.ts';
import { Pairing, Waiting } from './Pairing.tsx';
import { followScreen, screenAtom } from './screen-atoms.ts';
import { Show } from './Show.tsx';
import styles from './Wall.module.css';

followScreen();
keepAwake();
void keepCheckingIn();

export function Wall(): ReactNode {
  const screen = useAtomValue(screenAtom);
  const code = useAtomValue(standingAtom)?.code;
  const refusal = useAtomValue(refusalAtom);
  const now = useServerNow(1000);
  const hasPointer = usePointerActivity();
  const { locale } = useAtomValue(calendarAtom);
  const theme = screen?.theme ?? 'dark';

  return (
    <div
      className={styles.wall}
      data-theme={theme === 'system' ? undefined : theme}
      data-resting={!hasPointer || undefined}
    >
      <div className={styles.shifted} style={pixelShift(now)}>
        <ErrorBoundary
          resetKey={Math.floor(now / CHECK_IN_MS)}
          fallback={(message) => <Waiting>Trying again shortly. {message}</Waiting>}
        >
          {screen &&
            (isKnownZone(screen.time_zone) ? (
              <Show key={locale} screen={screen} now={now} hasPointer={hasPointer} />
            ) : (
              <Waiting>
                This screen’s browser does not know the time zone “{screen.time_zone}”. Update it,
                or choose another time zone for the workspace.
              </Waiting>
            ))}
          {code && <Pairing code={code} />}
          {!screen && !code && (
            <Waiting>
              {refusal ? `The server turns this screen away: ${refusal}` : 'Connecting…'}
            </Waiting>
          )}
        </ErrorBoundary>
      </div>
    </div>
  );
}
