import { isAuthApiError } from '@supabase/supabase-js';
import { atom } from 'jotai';
import { CHECK_IN_MS, type CheckIn } from '../../model/screen.ts';
import { isLoginRefused } from '../../sync/errors.ts';
import { backoffMs, Sleeper } from '../../sync/retry.ts';
import { client } from '../state/client.ts';
import { setServerClock } from '../state/server-clock.ts';
import { store } from '../state/store.ts';
import { ensureLogin, renewLogin, secret } from './login.ts';
import { reloadIfDue } from './reload.ts';

const TIMEOUT_MS = 10_000;
/** Someone leaning on an arrow key must not flood the server. */
const SHORTEST_PAUSE_MS = 500;

/** The server's last answer. Only another answer replaces it, so an outage unpairs nothing. */
export const standingAtom = atom<(CheckIn & { answeredAt: number }) | undefined>(undefined);
/** Why the server turns this screen away, if it does. */
export const refusalAtom = atom<string | undefined>(undefined);

let status: { board?: string; paused: boolean } = { paused: false };
let isDue = false;
const sleeper = new Sleeper();

export function checkInSoon(): void {
  isDue = true;
  sleeper.wake();
}

export function reportStatus(latest: typeof status): void {
  status = latest;
  checkInSoon();
}

async function checkIn(): Promise<void> {
  await ensureLogin();
  const [width, height] = [innerWidth, innerHeight].map((it) => Math.round(it * devicePixelRatio));
  const askedAt = Date.now();
  const answer = await client
    .request(
      'check_in_screen',
      { secret, ...status, width, height },
      { patienceMs: 0, signal: AbortSignal.timeout(TIMEOUT_MS) },
    )
    .catch(async (error: unknown) => {
      if (isLoginRefused(error)) await renewLogin();
      throw error;
    });
  setServerClock(answer.now, askedAt);
  store.set(standingAtom, { ...answer, answeredAt: Date.now() });
  store.set(refusalAtom, undefined);
  // The message that grants a board may be lost like any other, and this has no gap to show it.
  client.events.emit('access');
  void reloadIfDue();
}

/** The screen's pulse: it reports its status, and learns whether it is paired and what time it is. */
export async function keepCheckingIn(): Promise<never> {
  client.events.on('resume', checkInSoon);
  addEventListener('resize', checkInSoon);
  let failures = 0;
  for (;;) {
    isDue = false;
    try {
      await checkIn();
      failures = 0;
    } catch (error) {
      store.set(refusalAtom, isAuthApiError(error) ? error.message : undefined);
      failures += 1;
    }
    await new Sleeper().sleep(SHORTEST_PAUSE_MS);
    if (!isDue) await sleeper.sleep(failures > 0 ? backoffMs(failures) : CHECK_IN_MS);
  }
}
