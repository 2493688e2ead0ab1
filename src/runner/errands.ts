import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Log } from './protocol.ts';

const REST_AFTER_FAILURE_MS = 10_000;

/** Jobs that end. Each check-in lists them again until they have, and each is run once at a time. */
export class Errands<Job> {
  readonly #run: (job: Job) => Promise<void>;
  readonly #log: Log;
  readonly #inTurn: LimitFunction;
  readonly #begun = new Set<string>();

  constructor(run: (job: Job) => Promise<void>, atOnce: number, log: Log) {
    this.#run = run;
    this.#log = log;
    this.#inTurn = pLimit(atOnce);
  }

  take(jobs: Job[] = [], idOf: (job: Job) => string = String): void {
    for (const job of jobs) {
      const id = idOf(job);
      if (this.#begun.has(id)) continue;
      this.#begun.add(id);
      void this.#inTurn(this.#run, job)
        .catch((error: unknown) => {
          this.#log.warn({ job: id, error: String(error) }, 'A job failed');
          return sleep(REST_AFTER_FAILURE_MS);
        })
        .then(() => this.#begun.delete(id));
    }
  }
}
