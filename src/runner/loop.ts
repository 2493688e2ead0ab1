import { backoffMs, Sleeper } from '../sync/retry.ts';
import type { Log } from './protocol.ts';

/** Timers overflow beyond 24 days, and drift when a machine sleeps. */
const LONGEST_SLEEP_MS = 60_000;

/** Runs rounds of work one at a time: when woken, when the last one asked for, and after a failure. */
export class Loop {
  readonly #sleeper = new Sleeper();
  #isWoken = false;
  #isStopped = false;
  #resume: (() => void) | undefined;

  /** `round` answers how many milliseconds it can wait, which may be for ever. */
  constructor(round: () => Promise<number>, log: Log, complaint: string) {
    void this.#run(round, (error) => log.warn({ error: String(error) }, complaint));
  }

  wake(): void {
    this.#isWoken = true;
    this.#sleeper.wake();
    this.#resume?.();
  }

  stop(): void {
    this.#isStopped = true;
    this.wake();
  }

  async #run(round: () => Promise<number>, complain: (error: unknown) => void): Promise<void> {
    for (let [waitMs, failures] = [Infinity, 0]; ;) {
      if (!this.#isWoken) await this.#rest(waitMs);
      if (this.#isStopped) return;
      this.#isWoken = false;
      try {
        [waitMs, failures] = [await round(), 0];
      } catch (error) {
        if (failures === 0) complain(error);
        await new Sleeper().sleep(backoffMs(failures++));
        waitMs = 0;
      }
    }
  }

  #rest(ms: number): Promise<void> {
    return ms === Infinity
      ? new Promise((resolve) => (this.#resume = resolve))
      : this.#sleeper.sleep(Math.min(ms, LONGEST_SLEEP_MS));
  }
}
