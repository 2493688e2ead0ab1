import type { Client } from '../../client/client.ts';
import type { AudienceJob } from '../../model/runner.ts';
import { backoffMs, Sleeper } from '../../sync/retry.ts';
import type { Log } from '../protocol.ts';
import { Outlet, type BoardPublication } from './outlet.ts';

const LONGEST_SLEEP_MS = 60_000;
/** Most refusals mean that the audience has changed, which the next check-in brings. */
const REST_AFTER_REFUSAL_MS = 1000;

export interface PublisherOptions {
  client: Client;
  lease: string;
  log: Log;
  loadPicture: (storageKey: string) => Promise<string | undefined>;
}

type Results = Record<string, (BoardPublication & { pictures?: object })[]>;

/** Keeps a workspace's audiences supplied with results, one request at a time. */
export class Publisher {
  readonly #options: PublisherOptions;
  readonly #outlets = new Map<string, Outlet>();
  readonly #sleeper = new Sleeper();
  #isStopped = false;

  constructor(options: PublisherOptions) {
    this.#options = options;
    void this.#run();
  }

  serve(jobs: AudienceJob[]): void {
    const before = new Map(this.#outlets);
    this.#outlets.clear();
    for (const job of jobs) {
      const kept = before.get(job.id);
      const isSame = kept?.job.version === job.version;
      const outlet = isSame
        ? kept
        : new Outlet(this.#options.client, job, () => this.#sleeper.wake());
      if (isSame) before.delete(job.id);
      outlet.job = job;
      this.#outlets.set(job.id, outlet);
    }
    for (const outlet of before.values()) outlet.close();
    this.#sleeper.wake();
  }

  stop(): void {
    this.#isStopped = true;
    this.serve([]);
  }

  async #run(): Promise<void> {
    for (let failures = 0; !this.#isStopped;) {
      const now = performance.now();
      const schedule = [...this.#outlets.values()].map((it) => [it, it.dueAt()] as const);
      const due = schedule.filter(([, dueAt]) => dueAt <= now).map(([outlet]) => outlet);
      if (due.length === 0) {
        await this.#sleeper.sleep(
          Math.min(LONGEST_SLEEP_MS, ...schedule.map(([, at]) => at - now)),
        );
        continue;
      }
      try {
        await this.#publish(due, now);
        failures = 0;
      } catch (error) {
        if (failures === 0) this.#options.log.warn({ error: String(error) }, 'Could not publish');
        const notBefore = performance.now() + backoffMs(failures++);
        for (const outlet of due) outlet.forgetSent(notBefore);
      }
    }
  }

  /**
   * Changes go together: first those for open screens and links, then the rest. A whole board may
   * be large, and goes alone.
   */
  async #publish(due: Outlet[], now: number): Promise<void> {
    const onShow: Results = {};
    const inReserve: Results = {};
    const wholes: Results[] = [];
    for (const outlet of due) {
      const { id, kind, isWatched } = outlet.job;
      const changes = isWatched && kind !== 'members' ? onShow : inReserve;
      for (const taken of outlet.take(now)) {
        const board =
          kind === 'share' ? { ...taken, pictures: await this.#picturesOf(taken) } : taken;
        if (board.isWhole) wholes.push({ [id]: [board] });
        else (changes[id] ??= []).push(board);
      }
    }

    const { client, lease } = this.#options;
    for (const results of [onShow, inReserve, ...wholes].filter(
      (it) => Object.keys(it).length > 0,
    )) {
      const refused = await client.request(
        'publish_results',
        { lease, results },
        { patienceMs: 0 },
      );
      const notBefore = performance.now() + REST_AFTER_REFUSAL_MS;
      for (const id of refused) this.#outlets.get(id)?.forgetSent(notBefore);
    }
  }

  async #picturesOf({ board, widgets = {} }: BoardPublication): Promise<object> {
    const { client, loadPicture } = this.#options;
    const stored = client.board(board).peek().entities?.widgets;
    const pictures: Record<string, string | undefined> = {};
    for (const [id, widget] of Object.entries(widgets)) {
      const key = widget?.picture && stored?.get(id)?.storage_key;
      if (key) pictures[id] = await loadPicture(key);
    }
    return pictures;
  }
}
