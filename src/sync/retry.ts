// The one policy for trying again: pauses that double up to a ceiling, with jitter so that clients
// who lost a server together spread out.
import pRetry from 'p-retry';
import { Unavailable } from './errors.ts';

const FIRST_PAUSE_MS = 125;
const LONGEST_PAUSE_MS = 5000;
const USUAL_PATIENCE_MS = 120_000;

export interface Patience {
  /** How long to go on trying after the first failure. 0 tries once. */
  patienceMs?: number;
  signal?: AbortSignal;
  /** Whether a failure may pass. By default only `Unavailable` does. */
  mayPass?: (error: Error) => boolean;
}

/**
 * Rides out an outage. The request must be safe to repeat. `signal` stops further tries, and one
 * that succeeds all the same still counts.
 */
export function withRetries<Answer>(
  request: () => Promise<Answer>,
  { patienceMs = USUAL_PATIENCE_MS, signal, mayPass = isUnavailable }: Patience = {},
): Promise<Answer> {
  let giveUpAt: number | undefined;
  let success: { answer: Answer } | undefined;
  const attempt = async (): Promise<Answer> => (success = { answer: await request() }).answer;
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: FIRST_PAUSE_MS,
    maxTimeout: LONGEST_PAUSE_MS,
    randomize: true,
    shouldRetry: ({ error }) =>
      mayPass(error) && Date.now() < (giveUpAt ??= Date.now() + patienceMs),
    signal,
  }).catch((error: unknown) => {
    if (success) return success.answer;
    throw error;
  });
}

function isUnavailable(error: Error): boolean {
  return error instanceof Unavailable;
}

/** The same pauses, for a loop that never ends and that news can wake early. */
export function backoffMs(failures: number): number {
  return Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS) * (1 + Math.random());
}

/** A pause that can be cut short. */
export class Sleeper {
  #interrupt: (() => void) | undefined;

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.wake(), ms);
      this.#interrupt = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  wake(): void {
    this.#interrupt?.();
    this.#interrupt = undefined;
  }
}
