import { transfer } from 'comlink';
import { buffersOf, DatasetEngine, type EngineSnapshot } from '../../engine/dataset-engine.ts';
import { Lookups } from '../../engine/lookup/lookups.ts';
import type {
  TableReplacement,
  TableUpdate,
  WholeTable,
} from '../../engine/lookup/source-table.ts';
import type { Clock } from '../../model/calendar.ts';
import type { Column, ColumnId } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { allOf, conditionsOf } from '../../model/filter.ts';
import {
  lookupOf,
  nameOfRequest,
  requestOf,
  type LookupPreview,
  type LookupRequest,
  type LookupState,
} from '../../model/lookup.ts';
import type { Query, RowsQuery } from '../../model/query.ts';
import type { QueryProblem, Result, RowsResult } from '../../model/result.ts';
import type { Cells, Row, RowId } from '../../model/row.ts';
import type { Position } from '../../model/stream.ts';
import { ReplicaRows, type Version } from '../../sync/replica-rows.ts';
import type { CacheKey, DatasetCache } from './cache.ts';

/** Fewer rows than this are filtered within a frame anyway. */
const PREPARED_ROWS = 20_000;
/** Between pieces of preparation, so that whatever is asked meanwhile goes first. */
const PREPARE_AFTER_MS = 20;

/** A row's position among the rows that a query matches, or why it has none. */
export type RowPlace = number | 'filtered' | 'deleted';

/** A rows query that also keeps track of some rows, in its window or not. */
export interface LocatingQuery extends RowsQuery {
  locate: RowId[];
}

export interface LocatingResult extends RowsResult {
  places: Map<RowId, RowPlace>;
}

export type Queries = Record<string, Query | LocatingQuery>;
export type Results = Record<string, Result | LocatingResult | QueryProblem>;

export interface TimedResults {
  results: Results;
  /** When the clock alone may next change them. */
  until: number;
}

export interface Report {
  /** What its lookups need from other datasets, by name. */
  requests: Map<string, LookupRequest>;
  /** For the datasets that look this one up, by the id of each offer. */
  offers: Map<number, TableUpdate | undefined>;
  /** Absent until each request has been answered, so that nothing shows of half a pair. */
  shown?: Shown;
  nextChangeAt?: number;
}

export interface Shown {
  dataset: Dataset;
  lookups: Record<ColumnId, LookupState>;
  /** All the results of each watcher that has a new one. */
  answers: Map<number, TimedResults>;
}

interface Watcher {
  queries: Queries;
  results: Results;
}

/** A dataset in its worker: holds the rows, and answers the main thread's queries about them. */
export class WorkerDataset extends ReplicaRows<DatasetEngine> {
  readonly #cache: DatasetCache | undefined;
  readonly #watchers = new Map<number, Watcher>();
  readonly #offers = new Map<number, LookupRequest>();
  /** Shared by the engines, so that it outlasts loading the rows again. */
  readonly #lookups: Lookups;
  #watchedEngine: DatasetEngine | undefined;
  #preparing: ReturnType<typeof setTimeout> | undefined;

  constructor(cache?: DatasetCache) {
    const lookups = new Lookups();
    super((columns, expectedRows) => new DatasetEngine(columns, expectedRows, lookups));
    this.#lookups = lookups;
    this.#cache = cache;
  }

  watch(id: number, queries: Queries): void {
    for (const name of Object.keys(this.#watchers.get(id)?.queries ?? {})) {
      if (!(name in queries)) this.#watchedEngine?.unwatch(engineKey(id, name));
    }
    this.#watchers.set(id, { queries, results: {} });
    for (const [name, query] of Object.entries(queries)) {
      this.#watchedEngine?.watch(engineKey(id, name), query);
    }
  }

  unwatch(id: number): void {
    this.watch(id, {});
    this.#watchers.delete(id);
  }

  /** See `DatasetEngine.offer`. */
  offer(id: number, request: LookupRequest | undefined): void {
    if (request) this.#offers.set(id, request);
    else this.#offers.delete(id);
    this.#watchedEngine?.offer(id, request);
  }

  updateSource(name: string, update: TableUpdate): void {
    this.#loaded().store.updateSource(name, update);
  }

  report(clock: Clock): Report | undefined {
    if (!this.shown) return undefined;
    const { dataset, store: engine } = this.shown;
    if (engine !== this.#watchedEngine) {
      this.#watchedEngine = engine;
      engine.followTables();
      for (const [id, { queries }] of this.#watchers) this.watch(id, queries);
      for (const [id, request] of this.#offers) engine.offer(id, request);
    }

    const report = { requests: this.#requests(engine.columns), offers: engine.offered(clock) };
    if (![...report.requests.keys()].every((name) => this.#lookups.has(name))) return report;
    const answers = this.#answers(engine, clock);
    if (engine.rowCount >= PREPARED_ROWS) this.#prepareSoon(clock);
    const counted = { ...dataset, row_count: engine.rowCount };
    return {
      ...report,
      shown: { dataset: counted, lookups: engine.lookupStates(), answers },
      nextChangeAt: engine.nextChangeAt(clock),
    };
  }

  query(query: Query, clock: Clock): Result | QueryProblem {
    return this.#loaded().store.query(query, clock);
  }

  /** The stored cells of each of these rows; nothing for one that does not exist. */
  readRows(ids: RowId[]): (Cells | undefined)[] {
    const { store } = this.#loaded();
    return ids.map((id) => store.row(id));
  }

  /** Some rows as they would be with other columns, which may differ in their formulas only. */
  previewColumns(columns: Column[], limit: number, clock: Clock): Row[] {
    const query = { kind: 'rows', offset: 0, limit } as const;
    const rowsOf = (engine: DatasetEngine): Row[] => {
      const result = engine.query(query, clock);
      return result.kind === 'rows' ? result.rows : [];
    };
    const trial = new DatasetEngine(columns, 0, this.#lookups);
    trial.apply({ put: rowsOf(this.#loaded().store) });
    return rowsOf(trial);
  }

  tableFor(request: LookupRequest, clock: Clock): TableReplacement {
    return this.#loaded().store.tableFor(request, clock);
  }

  previewLookup(key: ColumnId[], table: WholeTable, clock: Clock): LookupPreview {
    return this.#loaded().store.previewLookup(key, table, clock);
  }

  /** The rows as they are shown, with what they look up. */
  shownSnapshot(): EngineSnapshot {
    return Object.assign(snapshotToMove(this.#loaded().store), { tables: this.#lookups.save() });
  }

  /** The rows as the database has them, without the person's unconfirmed edits. */
  snapshot(): EngineSnapshot | undefined {
    return this.readConfirmed(({ store }) => snapshotToMove(store));
  }

  ping(): void {}

  /** Seeds from the copy kept by an earlier visit, and says where that stands. */
  async loadCache(key: CacheKey): Promise<Position | undefined> {
    const cached = await this.#cache?.read(key);
    if (!cached) return undefined;
    this.beginSeed(cached.dataset, DatasetEngine.fromSnapshot(cached.snapshot, this.#lookups));
    return cached.position;
  }

  async saveCache(key: CacheKey, position: Position): Promise<void> {
    const cached = this.readConfirmed(({ dataset, store }) => ({
      dataset,
      position,
      snapshot: store.snapshot(),
    }));
    if (cached) await this.#cache?.write(key, cached);
  }

  #prepareSoon(clock: Clock): void {
    clearTimeout(this.#preparing);
    this.#preparing = setTimeout(() => {
      if (this.#watchedEngine?.prepare(clock)) this.#prepareSoon(clock);
    }, PREPARE_AFTER_MS);
  }

  #requests(columns: Column[]): Map<string, LookupRequest> {
    if (!columns.some(({ lookup }) => lookup)) return new Map();
    const queries = [...this.#watchers.values()].flatMap((it) => Object.values(it.queries));
    const requests = [
      ...columns.map(({ id }) => id),
      ...conditionsOf(allOf(...queries.map(({ filter }) => filter))).map(({ column }) => column),
      ...queries.flatMap((query) => (query.kind === 'quotas' ? (query.groupBy ?? []) : [])),
      ...[...this.#offers.values()].map(({ column }) => column),
    ]
      .flatMap((id) => lookupOf(id, columns) ?? [])
      .map(requestOf);
    return new Map(requests.map((request) => [nameOfRequest(request), request]));
  }

  #answers(engine: DatasetEngine, clock: Clock): Map<number, TimedResults> {
    const fresh = engine.results(clock);
    const answers = new Map<number, TimedResults>();
    for (const [id, watcher] of this.#watchers) {
      for (const [name, query] of Object.entries(watcher.queries)) {
        const key = engineKey(id, name);
        const result = fresh.get(key);
        if (!result) continue;
        watcher.results[name] =
          'locate' in query && result.kind === 'rows'
            ? { ...result, places: placesOf(query.locate, engine, key) }
            : result;
        const ends = Object.keys(watcher.queries).map((it) => engine.holdsUntil(engineKey(id, it)));
        answers.set(id, { results: watcher.results, until: Math.min(...ends) });
      }
    }
    return answers;
  }

  #loaded(): Version<DatasetEngine> {
    if (!this.shown) throw new Error('The dataset has not loaded yet.');
    return this.shown;
  }
}

/** A snapshot is a copy already, so its arrays need no second one on their way out of the worker. */
function snapshotToMove(engine: DatasetEngine): EngineSnapshot {
  const snapshot = engine.snapshot();
  return transfer(snapshot, buffersOf(snapshot));
}

function placesOf(ids: RowId[], engine: DatasetEngine, key: string): Map<RowId, RowPlace> {
  const placeOf = (id: RowId): RowPlace =>
    engine.positionOf(key, id) ?? (engine.row(id) ? 'filtered' : 'deleted');
  return new Map(ids.map((id) => [id, placeOf(id)]));
}

function engineKey(watcher: number, name: string): string {
  return `${watcher}/${name}`;
}
