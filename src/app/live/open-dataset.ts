import { proxy } from 'comlink';
import { atom, type PrimitiveAtom } from 'jotai';
import type { EngineSnapshot } from '../../engine/dataset-engine.ts';
import type { Column } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import type { Query } from '../../model/query.ts';
import type { QueryProblem, ResultOf } from '../../model/result.ts';
import type { Cells, Row, RowId } from '../../model/row.ts';
import type { SeedProgress } from '../../sync/dataset-replica.ts';
import type { StreamStatus } from '../../sync/stream-follower.ts';
import { calendarAtom, readClock } from './calendar.ts';
import type { ExportOrder, OnExportProgress } from './dataset-export.ts';
import type { Queries, Report, Results } from './dataset-host.ts';
import { linkDataset, type DatasetLink } from './dataset-link.ts';
import { onAccessChanged, onDoubt } from './doubts.ts';
import { atMostEvery, onceAFrame } from './once-a-frame.ts';
import { clockSkewAtom, serverNow } from './server-clock.ts';
import { store } from './store.ts';

/** A single change is news, and shows in the next frame. Nobody can read a flood at that rate. */
const FLOOD_ROWS = 20;
const FLOOD_REFRESH_MS = 250;
const PROGRESS_REFRESH_MS = 250;
const RESTART_AFTER_CRASH_MS = 2000;
/** Timers overflow beyond 24 days, and drift when a machine sleeps. */
const LONGEST_TIMER_MS = 10 * 60_000;

export interface LiveDataset {
  status: StreamStatus;
  /** Absent until every row has loaded, and again once gone. */
  dataset?: Dataset;
  /** Present while rows load: at first, and behind the old data after a large import. */
  progress?: SeedProgress;
  /** The stream's present topic, after which its room is named. */
  topic?: string;
}

export interface Answer {
  /** What `results` answers. For a moment after a change these are the queries from before it. */
  queries: Queries;
  results: Results;
}

export interface QueryWatcher {
  id: number;
  queries: Queries;
  answerAtom: PrimitiveAtom<Answer | undefined>;
}

/** One write, so that React sees a dataset and all its answers change together. */
const togetherAtom = atom(null, (_get, set, write: (set: typeof store.set) => void) => write(set));

/** A dataset that this page has open: moves what its worker knows into atoms, once a frame. */
export class OpenDataset {
  readonly #id: string;
  readonly #liveAtom: PrimitiveAtom<LiveDataset>;
  readonly #watchers = new Map<number, QueryWatcher>();
  readonly #unsubscribes: (() => void)[];
  #link: DatasetLink;
  #refresh = onceAFrame(() => this.#collect());
  readonly #refreshInFlood = atMostEvery(FLOOD_REFRESH_MS, () => this.#refresh());
  #progress: SeedProgress | undefined;
  readonly #showProgressSoon = atMostEvery(PROGRESS_REFRESH_MS, () => this.#showProgress());
  #rollover: ReturnType<typeof setTimeout> | undefined;
  #restart: ReturnType<typeof setTimeout> | undefined;

  constructor(id: string, liveAtom: PrimitiveAtom<LiveDataset>) {
    this.#id = id;
    this.#liveAtom = liveAtom;
    this.#link = this.#connect();
    this.#unsubscribes = [
      store.sub(calendarAtom, () => this.#refresh()),
      store.sub(clockSkewAtom, () => this.#refresh()),
      onDoubt(() => this.#refresh()),
      // What was gone may have been granted again.
      onAccessChanged(() => store.get(liveAtom).status === 'gone' && this.#reconnect()),
    ];
  }

  watch(watcher: QueryWatcher): void {
    this.#watchers.set(watcher.id, watcher);
    void this.#link.host.watch(watcher.id, watcher.queries);
    this.#refresh();
  }

  unwatch(id: number): void {
    this.#watchers.delete(id);
    void this.#link.host.unwatch(id);
  }

  /** Resolves once the rows are as the database had them when this was called. */
  catchUp(): Promise<void> {
    return this.#link.catchUp();
  }

  async query<Q extends Query>(query: Q): Promise<ResultOf<Q> | QueryProblem> {
    if (!store.get(this.#liveAtom).dataset) await this.catchUp();
    return (await this.#link.host.query(query, readClock())) as ResultOf<Q> | QueryProblem;
  }

  /** The confirmed rows, no older than this call. Open it with `DatasetEngine.fromSnapshot`. */
  async snapshot(): Promise<EngineSnapshot> {
    await this.catchUp();
    const snapshot = await this.#link.host.snapshot();
    if (!snapshot) throw new Error('The dataset was deleted, or is being loaded again.');
    return snapshot;
  }

  readRows(ids: RowId[]): Promise<(Cells | undefined)[]> {
    return this.#link.host.readRows(ids);
  }

  previewColumns(columns: Column[], limit: number): Promise<Row[]> {
    return this.#link.host.previewColumns(columns, limit, readClock());
  }

  /** Resolves with nothing if `onProgress` called it off. */
  async exportRows(order: ExportOrder, onProgress: OnExportProgress): Promise<Blob | undefined> {
    if (!store.get(this.#liveAtom).dataset) await this.catchUp();
    return this.#link.host.exportRows(order, readClock(), proxy(onProgress));
  }

  close(): void {
    for (const unsubscribe of this.#unsubscribes) unsubscribe();
    clearTimeout(this.#rollover);
    clearTimeout(this.#restart);
    this.#link.close();
    this.#progress = undefined;
    store.set(this.#liveAtom, { status: 'loading' });
  }

  #connect(): DatasetLink {
    return linkDataset(this.#id, {
      onState: ({ status, topic }) =>
        this.#update({ status, topic, ...(status === 'gone' && { dataset: undefined }) }),
      onProgress: (progress) => {
        this.#progress = progress;
        if (progress) this.#showProgressSoon();
        else this.#showProgress();
      },
      onChanged: (rows) => (rows < FLOOD_ROWS ? this.#refresh() : this.#refreshInFlood()),
      onCrash: () => {
        this.#restart ??= setTimeout(() => this.#reconnect(), RESTART_AFTER_CRASH_MS);
      },
    });
  }

  /** The last answers stay on show until the new worker has its own. */
  #reconnect(): void {
    this.#restart = undefined;
    this.#link.close();
    this.#link = this.#connect();
    // The old one may be waiting for an answer that will never come.
    this.#refresh = onceAFrame(() => this.#collect());
    for (const watcher of this.#watchers.values()) this.watch(watcher);
  }

  async #collect(): Promise<void> {
    const asked = new Map(this.#watchers);
    const report = await this.#link.host.report(readClock());
    if (!report || store.get(this.#liveAtom).status === 'gone') return;

    store.set(togetherAtom, (set) => {
      set(this.#liveAtom, (live) => keepingIdentity(live, report.dataset));
      for (const [id, results] of report.results) {
        const watcher = asked.get(id);
        if (watcher) set(watcher.answerAtom, { queries: watcher.queries, results });
      }
    });
    this.#scheduleRollover(report);
  }

  #showProgress(): void {
    const progress = this.#progress;
    if (progress !== store.get(this.#liveAtom).progress) this.#update({ progress });
  }

  #scheduleRollover({ nextChangeAt }: Report): void {
    clearTimeout(this.#rollover);
    if (nextChangeAt === undefined) return;
    const wait = Math.min(nextChangeAt - serverNow(), LONGEST_TIMER_MS);
    this.#rollover = setTimeout(() => this.#refresh(), wait);
  }

  #update(update: Partial<LiveDataset>): void {
    store.set(this.#liveAtom, (live) => ({ ...live, ...update }));
  }
}

/** Keeps the identity of whatever is unchanged, which crossing from the worker loses. */
function keepingIdentity(live: LiveDataset, dataset: Dataset): LiveDataset {
  const before = live.dataset;
  if (!before || !isSame(before.columns, dataset.columns)) return { ...live, dataset };
  if (isSame(before, dataset)) return live;
  return { ...live, dataset: { ...dataset, columns: before.columns } };
}

function isSame(a: object, b: object): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
