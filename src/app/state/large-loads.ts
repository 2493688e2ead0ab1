import { Sleeper } from '../../sync/retry.ts';

/** Whatever they wait for, rows are never held up for longer than this. */
const LONGEST_DELAY_MS = 2000;

let delay: Promise<unknown> | undefined;

/** Many rows keep the database and the page busy for seconds, so something more urgent may go first. */
export function delayLargeLoads(until: (signal: AbortSignal) => Promise<void>): void {
  const givingUp = new AbortController();
  delay = Promise.race([until(givingUp.signal), new Sleeper().sleep(LONGEST_DELAY_MS)]).finally(
    () => givingUp.abort(),
  );
}

export async function beforeLargeLoad(): Promise<void> {
  await delay;
}
