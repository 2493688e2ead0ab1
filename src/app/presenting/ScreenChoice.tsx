import { useEffect, useState, type ReactNode } from 'react';
import { Refusal } from '../../sync/errors.ts';
import { Sleeper } from '../../sync/retry.ts';
import { Select } from '../../ui/Select.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { useScreens } from '../screens/use-screens.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';
import { ownStageAtom } from './presentation.ts';

const NONE = 'none';
/** A screen goes back to its playlist after 20 seconds without word. */
const REPEAT_MS = 6000;
const SHORTEST_PAUSE_MS = 400;

/** Each call waits for the one before, so that the last word is the one that stands. */
let lastRun = Promise.resolve();

/** Keeps a screen on the presenter's stage until `signal`. Rejects if the database refuses. */
async function takeAlong(screen: string, signal: AbortSignal): Promise<void> {
  const sleeper = new Sleeper();
  const unsubscribe = store.sub(ownStageAtom, () => sleeper.wake());
  signal.addEventListener('abort', () => sleeper.wake());
  const tell = (args: object): Promise<unknown> =>
    client
      .request(
        'present_on_screen',
        { screen, ...args },
        { patienceMs: 0, signal: AbortSignal.timeout(REPEAT_MS) },
      )
      .catch((error: unknown) => {
        if (error instanceof Refusal) throw error;
      });
  try {
    while (!signal.aborted) {
      const stage = store.get(ownStageAtom);
      if (stage) await tell(stage);
      await new Sleeper().sleep(SHORTEST_PAUSE_MS);
      if (stage === store.get(ownStageAtom) && !signal.aborted) await sleeper.sleep(REPEAT_MS);
    }
  } finally {
    unsubscribe();
    await tell({}).catch(() => {});
  }
}

export function ScreenChoice(): ReactNode {
  const [screen, setScreen] = useState(NONE);
  const screens = useScreens();

  useEffect(() => {
    if (screen === NONE) return undefined;
    const stopped = new AbortController();
    lastRun = lastRun
      .then(() => takeAlong(screen, stopped.signal))
      .catch((error: unknown) => {
        showErrorToast('The screen is not following', { description: (error as Refusal).message });
        setScreen(NONE);
      });
    return () => stopped.abort();
  }, [screen]);

  const options = screens.map(({ id, name }) => ({ value: id, label: `On ${name}` }));
  return (
    screens.length > 0 && (
      <Select
        aria-label="Take a screen along"
        value={screen}
        options={[{ value: NONE, label: 'On no screen' }, ...options]}
        onChange={setScreen}
      />
    )
  );
}
