import { batch, type Signal } from '@preact/signals-core';
import { transfer, type Remote } from 'comlink';
import { dequal } from 'dequal';
import type { TableUpdate } from '../../engine/lookup/source-table.ts';
import type { Dataset } from '../../model/dataset.ts';
import type { LookupRequest } from '../../model/lookup.ts';
import type { Position } from '../../model/stream.ts';
import { DatasetReplica, type SeedProgress } from '../../sync/dataset-replica.ts';
import type { Client } from '../client.ts';
import { atMostEvery, onceAFrame } from '../throttle.ts';
import { CacheSchedule, type CacheKey } from './cache.ts';
import type { DatasetState } from './live-dataset.ts';
import { SourceFeeds, type FollowSource, type OfferListener } from './source-feeds.ts';
import type { Queries, TimedResults, WorkerDataset } from './worker-dataset.ts';

/** A single change is news, and shows in the next frame. Nobody can read a flood at that rate. */
const FLOOD_ROWS = 20;
const FLOOD_REFRESH_MS = 250;
const PROGRESS_REFRESH_MS = 250;
const SOURCE_GONE: TableUpdate = { kind: 'problem', reason: 'The other dataset has been deleted.' };
const RESTART_AFTER_CRASH_MS = 2000;
/** Timers overflow beyond 24 days, and drift when a machine sleeps. */
const LONGEST_TIMER_MS = 10 * 60_000;

export interface Answer extends TimedResults {
  /** What `results` answers. For a moment after a change these are the queries from before it. */
  queries: Queries;
}

type AnswerSignal = Signal<Answer | undefined>;

/** One worker, and the follower that feeds it. */
interface Run {
  rows: Remote<WorkerDataset>;
  /** Each run has its own, since the last may be waiting for an answer that will never come. */
  refresh(): void;
  catchUp(): Promise<void>;
  end(): void;
}

/**
 * The main thread's end of a dataset's worker. It sends the stream, the cached copy and the user's
 * edits in, brings results out once a frame, and replaces a worker that crashes.
 */
export class WorkerLink {
  readonly #client: Client;
  readonly #id: string;
  readonly #state: Signal<DatasetState>;
  readonly #watchers = new Map<AnswerSignal, { id: number; queries: Queries }>();
  readonly #offers = new Map<number, { request: LookupRequest; listener: OfferListener }>();
  readonly #followSource: FollowSource;
  readonly #unsubscribes: (() => void)[];
  readonly #refreshInFlood = atMostEvery(FLOOD_REFRESH_MS, () => this.#run.refresh());
  readonly #showProgressSoon = atMostEvery(PROGRESS_REFRESH_MS, () => this.#showProgress());
  #run: Run;
  #lastWatcherId = 0;
  #position: Position | undefined;
  #progress: SeedProgress | undefined;
  #rollover: ReturnType<typeof setTimeout> | undefined;
  #restart: ReturnType<typeof setTimeout> | undefined;

  constructor(client: Client, id: string, state: Signal<DatasetState>, followSource: FollowSource) {
    this.#followSource = followSource;
    this.#client = client;
    this.#id = id;
    this.#state = state;
    this.#run = this.#start();
    this.#unsubscribes = [
      client.calendar.subscribe(() => this.#run.refresh()),
      client.events.on('resume', () => this.#run.refresh()),
      // What was gone may have been granted again.
      client.events.on('access', () => state.peek().status === 'gone' && this.#startAgain()),
    ];
  }

  get rows(): Remote<WorkerDataset> {
    return this.#run.rows;
  }

  /** Where the rows were last whole. They may be further on, but never further back. */
  get position(): Position | undefined {
    return this.#position;
  }

  catchUp(): Promise<void> {
    return this.#run.catchUp();
  }

  watch(answer: AnswerSignal, queries: Queries): void {
    const id = this.#watchers.get(answer)?.id ?? ++this.#lastWatcherId;
    this.#watchers.set(answer, { id, queries });
    void this.rows.watch(id, queries);
    this.#run.refresh();
  }

  unwatch(answer: AnswerSignal): void {
    const watcher = this.#watchers.get(answer);
    this.#watchers.delete(answer);
    if (watcher) void this.rows.unwatch(watcher.id);
  }

  /** Answers a lookup of another dataset's, until the function that this returns is called. */
  offer(request: LookupRequest, listener: OfferListener): () => void {
    const id = ++this.#lastWatcherId;
    this.#offers.set(id, { request, listener });
    void this.rows.offer(id, request);
    if (this.#state.peek().status === 'gone') listener(SOURCE_GONE, {});
    this.#run.refresh();
    return () => {
      this.#offers.delete(id);
      void this.rows.offer(id, undefined);
    };
  }

  close(): void {
    for (const unsubscribe of this.#unsubscribes) unsubscribe();
    clearTimeout(this.#rollover);
    clearTimeout(this.#restart);
    this.#run.end();
    this.#progress = undefined;
  }

  #start(): Run {
    const { host, outbox, userId = '' } = this.#client;
    const worker = host.startWorker(() => {
      this.#restart ??= setTimeout(() => this.#startAgain(), RESTART_AFTER_CRASH_MS);
    });
    const rows = worker.dataset;
    const sources = new SourceFeeds(this.#followSource, (name, update) => {
      if (update) void rows.updateSource(name, update);
      refresh();
    });
    const refresh = onceAFrame(() => this.#collect(rows, sources));
    const cacheKey: CacheKey = [userId, this.#id];
    const cache = new CacheSchedule((position) => void rows.saveCache(cacheKey, position));

    async function resume(): Promise<Position | undefined> {
      // A copy in another release's format is no copy.
      const position = await rows.loadCache(cacheKey).catch(() => undefined);
      cache.resumedAt(position);
      return position;
    }

    const replica = new DatasetReplica({
      transport: host.transport,
      outbox,
      dataset: this.#id,
      copy: {
        beginSeed: (seeded) => rows.beginSeed(seeded),
        addPage: (page) => rows.addPage(transfer(page, [page.buffer])),
        addSnapshotPart: (part) => rows.addSnapshotPart(transfer(part, [part.buffer])),
        stagePage: (page) => rows.stagePage(transfer(page, [page.buffer])),
        applyChanges: (changes, edits) => rows.applyChanges(changes, edits),
        showEdits: (edits) => rows.showEdits(edits),
      },
      onProgress: (progress) => {
        cache.seeding();
        this.#progress = progress;
        this.#showProgressSoon();
      },
      onWhole: (position, rowCount, changedRows) => {
        this.#position = position;
        if (host.datasetCache) cache.reached(position, rowCount);
        this.#progress = undefined;
        this.#showProgress();
        if (changedRows < FLOOD_ROWS) refresh();
        else this.#refreshInFlood();
      },
      onEdited: refresh,
      beforeLargeLoad: host.beforeLargeLoad,
    });

    const following = this.#client.follow({
      stream: this.#id,
      replica,
      edits: replica,
      resumeAt: resume(),
      onState: ({ status, behindSince, topic }) => {
        if (status !== 'gone') return this.#update({ status, behindSince, topic });
        cache.cancel();
        void host.datasetCache?.drop(cacheKey);
        this.#update({ status, behindSince, topic, dataset: undefined });
        for (const { listener } of this.#offers.values()) listener(SOURCE_GONE, {});
      },
    });

    return {
      rows,
      refresh,
      catchUp: () => following.catchUp(),
      end() {
        cache.cancel();
        following.stop();
        sources.close();
        worker.terminate();
      },
    };
  }

  /** The last answers stay on show until the new worker has its own. */
  #startAgain(): void {
    this.#restart = undefined;
    this.#run.end();
    this.#run = this.#start();
    for (const [answer, { queries }] of this.#watchers) this.watch(answer, queries);
    for (const [id, { request }] of this.#offers) void this.rows.offer(id, request);
  }

  async #collect(rows: Remote<WorkerDataset>, sources: SourceFeeds): Promise<void> {
    const asked = [...this.#watchers];
    const positions = { ...sources.positions, [this.#id]: this.#position?.seq ?? 0 };
    const report = await rows.report(this.#client.readClock());
    if (!report || this.#state.peek().status === 'gone') return;
    sources.ask(report.requests);
    for (const [id, update] of report.offers) this.#offers.get(id)?.listener(update, positions);
    const { shown } = report;
    if (!shown) return;

    // One step, so that a dataset and all its answers change together.
    batch(() => {
      const before = this.#state.peek();
      this.#update({
        dataset: keepingIdentity(before.dataset, shown.dataset),
        lookups: unlessEqual(before.lookups, shown.lookups),
        positions: unlessEqual(before.positions, positions),
      });
      for (const [answer, { id, queries }] of asked) {
        const fresh = shown.answers.get(id);
        if (fresh && this.#watchers.has(answer)) answer.value = { queries, ...fresh };
      }
    });
    this.#scheduleRollover(report.nextChangeAt);
  }

  #showProgress(): void {
    this.#update({ progress: this.#progress });
  }

  #scheduleRollover(nextChangeAt: number | undefined): void {
    clearTimeout(this.#rollover);
    if (nextChangeAt === undefined) return;
    const wait = Math.min(nextChangeAt - this.#client.host.now(), LONGEST_TIMER_MS);
    this.#rollover = setTimeout(() => this.#run.refresh(), wait);
  }

  #update(update: Partial<DatasetState>): void {
    const before = this.#state.peek();
    const isNews = Object.entries(update).some(
      ([key, it]) => before[key as keyof DatasetState] !== it,
    );
    if (isNews) this.#state.value = { ...before, ...update };
  }
}

/** Keeps the identity of whatever is unchanged, which crossing from the worker loses. */
function keepingIdentity(before: Dataset | undefined, dataset: Dataset): Dataset {
  return unlessEqual(before, {
    ...dataset,
    columns: unlessEqual(before?.columns, dataset.columns),
  });
}

function unlessEqual<Value>(before: Value | undefined, value: Value): Value {
  return dequal(before, value) ? (before as Value) : value;
}
