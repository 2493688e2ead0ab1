import { dequal } from 'dequal';
import type { Clock } from '../model/calendar.ts';
import type { Column, ColumnId } from '../model/column.ts';
import type { LookupPreview, LookupRequest, LookupState } from '../model/lookup.ts';
import type { Query } from '../model/query.ts';
import type { QueryProblem, Result, ResultOf } from '../model/result.ts';
import type { Cells, Row, RowChange, RowId } from '../model/row.ts';
import { LiveQuery, signatureOf, windowOf, type Answer } from './live-query.ts';
import { Lookups } from './lookup/lookups.ts';
import { Offer } from './lookup/offer.ts';
import { previewLookup } from './lookup/preview.ts';
import {
  SourceTable,
  type TableReplacement,
  type TableUpdate,
  type WholeTable,
} from './lookup/source-table.ts';
import type { RollupPlans } from './rollup/plan.ts';
import type { Rollup } from './rollup/rollup.ts';
import { Rollups } from './rollup/rollups.ts';
import { Scope } from './scope.ts';
import { NONE } from './store/interner.ts';
import { readCells, type RowStoreState } from './store/row-store.ts';
import { ColumnSet } from './column-set.ts';
import { plansInUse, watchOf, type Watch } from './watch.ts';

/** Raise this when the store's layout or a hash changes. */
const SNAPSHOT_VERSION = 3;
/** How many one-off rows queries stay sorted, for their next page. */
const RECENT_QUERIES = 2;
/** Up to this many rows, it pays to find which columns an edit changed and spare other queries. */
const SMALL_EDIT_ROWS = 100;

export interface EngineSnapshot {
  version: number;
  columns: Column[];
  store: RowStoreState;
  /** What its lookups had been told, in a snapshot that must stand alone. */
  tables?: Map<string, TableReplacement>;
}

/** The memory behind a snapshot, to move it to another thread instead of copying it. */
export function buffersOf({ store }: EngineSnapshot): ArrayBuffer[] {
  const vectors = [...store.vectors.values()];
  return [store.ids, ...vectors, ...vectors.flatMap(({ dictionary }) => dictionary ?? [])]
    .flatMap((part): unknown[] => Object.values(part))
    .flatMap((field) => (ArrayBuffer.isView(field) ? [field.buffer as ArrayBuffer] : []));
}

/** One dataset's rows and the queries on them. It does no I/O and never reads the clock. */
export class DatasetEngine {
  readonly #columnSet: ColumnSet;
  readonly #watches = new Map<string, Watch>();
  /** By signature: the watched queries, those that they were narrowed from, and the recent ones. */
  readonly #queries = new Map<string, LiveQuery>();
  readonly #offers = new Map<number, Offer>();
  readonly #rollups: Rollups;
  #recent: string[] = [];
  #lastClock: Clock | undefined;

  /** Knowing how many rows are coming saves growing, and copying, every array on the way. */
  constructor(columns: Column[], expectedRows = 0, lookups = new Lookups()) {
    this.#columnSet = new ColumnSet(lookups);
    this.#rollups = new Rollups(this.#columnSet);
    this.setColumns(columns);
    this.#columnSet.store.reserve(expectedRows);
  }

  /** Takes over the snapshot's arrays. Throws if its version is not `SNAPSHOT_VERSION`. */
  static fromSnapshot(
    { version, columns, store, tables }: EngineSnapshot,
    lookups = new Lookups(tables),
  ): DatasetEngine {
    if (version !== SNAPSHOT_VERSION) {
      throw new Error(`This snapshot has version ${version}, not ${SNAPSHOT_VERSION}.`);
    }
    const engine = new DatasetEngine(columns, 0, lookups);
    engine.#columnSet.store.load(store);
    return engine;
  }

  get columns(): Column[] {
    return this.#columnSet.columns;
  }

  /** With the types and formats that formulas and lookups give. */
  get describedColumns(): Column[] {
    return this.columns.map(({ id }) => this.#columnSet.column(id));
  }

  get rowCount(): number {
    return this.#columnSet.store.ids.size;
  }

  /** A stored column's type must not change: that takes a fresh engine. */
  setColumns(columns: Column[]): void {
    if (!dequal(columns, this.columns)) for (const offer of this.#offers.values()) offer.reset();
    const cellsChanged = this.#columnSet.setColumns(columns);
    if (cellsChanged) this.#rollups.keepOnly([]);
    for (const query of this.#queries.values()) {
      if (cellsChanged) query.reset();
      else query.followLooks();
    }
  }

  /** Removes, then puts. Unknown row ids in `remove` and cells of unknown columns are ignored. */
  apply({ put = [], remove = [] }: RowChange): void {
    const { store } = this.#columnSet;
    const removed = store.slotsOf(remove);
    const isSmallEdit = removed.length === 0 && put.length <= SMALL_EDIT_ROWS;
    const edited = isSmallEdit ? store.columnsChangedBy(put) : undefined;
    const affected = this.#followers().filter((it) => !edited || it.dependsOn(edited));

    if (affected.length > 0) {
      const leaving = store.slotsOf(remove.concat(put.map((row) => row[0])));
      for (const follower of affected) follower.update('remove', leaving);
    }
    this.#columnSet.remove(removed);
    const arriving = this.#columnSet.put(put);
    for (const follower of affected) follower.update('add', arriving);
  }

  /** Puts so many rows that answering every query afresh costs less than keeping them up. */
  putMany(rows: Row[]): void {
    this.#resetAll();
    this.#columnSet.putMany(rows);
  }

  /** The same for an Arrow IPC stream. Says how many rows it held. */
  putArrow(stream: Uint8Array): number {
    this.#resetAll();
    return this.#columnSet.putArrow(stream);
  }

  /** Takes in what a source says under a request's name. A changed value costs only its rows. */
  updateSource(name: string, update: TableUpdate): void {
    const { lookups } = this.#columnSet;
    if (update.kind !== 'entries') {
      lookups.replace(name, update);
      return this.followTables();
    }

    const table = lookups.table(name)!;
    const entries = update.entries.filter((entry) => table.differsFrom(entry));
    if (entries.length === 0) return;
    const { columns, slots } = this.#columnSet.reachOf(
      table,
      entries.map(([key]) => key),
    );
    const affected = this.#followers().filter((it) => it.dependsOn(columns));
    for (const follower of affected) follower.update('remove', slots);
    for (const entry of entries) table.set(entry);
    this.#columnSet.refill(slots);
    for (const follower of affected) follower.update('add', slots);
  }

  /** Call if another engine with the same lookups may have had a table replaced. */
  followTables(): void {
    this.#columnSet.followTables();
    this.#resetAll();
  }

  /** Begins to answer another dataset's request afresh, or with no request stops. */
  offer(key: number, request: LookupRequest | undefined): void {
    if (request) this.#offers.set(key, new Offer(request, this.#columnSet));
    else this.#offers.delete(key);
  }

  /** What each offer has to tell since the last call, for `updateSource` at the other end. */
  offered(clock: Clock): Map<number, TableUpdate | undefined> {
    this.#advanceTo(clock);
    return new Map([...this.#offers].map(([key, offer]) => [key, offer.take(clock)]));
  }

  /** Answers a request once. */
  tableFor(request: LookupRequest, clock: Clock): TableReplacement {
    this.#advanceTo(clock);
    return new Offer(request, this.#columnSet).whole(clock);
  }

  /** Throws if one of the key's columns cannot be read. */
  previewLookup(key: ColumnId[], table: WholeTable, clock: Clock): LookupPreview {
    this.#advanceTo(clock);
    const scope = new Scope(this.#columnSet, clock);
    const vectors = key.map((id) => scope.vector(id));
    return previewLookup(vectors, this.#columnSet.store.ids.indexes(), new SourceTable(table));
  }

  lookupStates(): Record<ColumnId, LookupState> {
    return this.#columnSet.lookupStates();
  }

  /** In the order that the rows were added. */
  rowIds(): Float64Array {
    const { ids } = this.#columnSet.store;
    return Float64Array.from(ids.indexes(), (slot) => ids.keyAt(slot)).sort();
  }

  /** A row's stored cells, without its blanks. */
  row(id: RowId): Cells | undefined {
    const { ids, vectors } = this.#columnSet.store;
    const slot = ids.find(id);
    return slot === NONE ? undefined : readCells(vectors, slot);
  }

  /** Replaces the query under `key`. The next `results` includes it. */
  watch(key: string, query: Query): void {
    this.#watches.set(key, watchOf(query, this.#watches.get(key)));
    this.#dropUnused();
  }

  unwatch(key: string): void {
    this.#watches.delete(key);
    this.#dropUnused();
  }

  /** The watched results that are new, or may have changed since the last call. */
  results(clock: Clock): Map<string, Result | QueryProblem> {
    this.#advanceTo(clock);
    const unbuilt = [...this.#watches.values()].filter(
      (it) => !this.#queries.get(it.signature)?.isBuilt,
    );
    this.#rollups.buildPresent(
      unbuilt.flatMap((watch) => plansInUse(watch) ?? []),
      clock,
    );

    const results = new Map<string, Result | QueryProblem>();
    for (const [key, watch] of this.#watches) {
      const live = this.#liveQuery(watch.query, watch.signature);
      this.#queries.get(watch.origin)?.keepAlive();
      // A view does not follow a held row that it does not match.
      const isFollowed = !windowOf(watch.query).held;
      if (isFollowed && watch.sent?.version === live.version && watch.sent.lifetime.covers(clock)) {
        live.keepAlive();
        continue;
      }
      const { result, ...sent } = this.#answer(watch, clock);
      watch.sent = sent;
      results.set(key, result);
    }
    return results;
  }

  /**
   * Does one piece of the work that makes the next value of a filtered column quick to answer, and
   * says whether there was any. It changes no result, so call it when nothing else is waiting.
   */
  prepare(clock: Clock): boolean {
    this.#advanceTo(clock);
    return this.#rollups.buildNext(this.#plans(), clock);
  }

  /**
   * When a watched result next changes with no write, which is on a whole minute. If one has done
   * so since the last `results`, that time is now.
   */
  nextChangeAt(clock: Clock): number | undefined {
    this.#advanceTo(clock);
    let next = Math.min(...[...this.#offers.values()].map((offer) => offer.holdsUntil));
    for (const watch of this.#watches.values()) {
      const { query, signature, sent } = watch;
      if (sent && !sent.lifetime.covers(clock)) return clock.now;
      const live = this.#liveQuery(query, signature);
      const { lifetime } = sent?.version === live.version ? sent : this.#answer(watch, clock);
      next = Math.min(next, lifetime.end);
    }
    return next === Infinity ? undefined : next;
  }

  /** When the clock alone may next change the last result that was handed out under `key`. */
  holdsUntil(key: string): number {
    return this.#watches.get(key)?.sent?.lifetime.end ?? Infinity;
  }

  /** Answers once. A rows query stays sorted for a while, so that its next page is cheap. */
  query<Q extends Query>(query: Q, clock: Clock): ResultOf<Q> | QueryProblem {
    this.#advanceTo(clock);
    const signature = signatureOf(query);
    if (query.kind === 'rows') {
      const others = this.#recent.filter((it) => it !== signature);
      this.#recent = [signature, ...others].slice(0, RECENT_QUERIES);
    }
    const { result } = this.#liveQuery(query, signature).answer(windowOf(query), clock);
    this.#dropUnused();
    return result as ResultOf<Q> | QueryProblem;
  }

  /**
   * A row's position among all that the rows query under `key` matches, in or out of its window.
   * The clock defaults to the one last given.
   */
  positionOf(key: string, id: RowId, clock = this.#lastClock): number | undefined {
    const watch = this.#watches.get(key);
    const slot = this.#columnSet.store.ids.find(id);
    if (!watch || !clock || slot === NONE) return undefined;
    this.#advanceTo(clock);
    const live = this.#liveQuery(watch.query, watch.signature);
    return live.positionOf(slot, windowOf(watch.query), clock);
  }

  /** A copy of the columns and stored cells, fit for `structuredClone` and IndexedDB. */
  snapshot(): EngineSnapshot {
    return {
      version: SNAPSHOT_VERSION,
      columns: this.columns,
      store: this.#columnSet.store.save(),
    };
  }

  #advanceTo(clock: Clock): void {
    this.#lastClock = clock;
    this.#columnSet.expire(clock);
    this.#rollups.expire(clock);
    for (const reader of this.#readers()) reader.expire(clock);
  }

  #resetAll(): void {
    this.#rollups.keepOnly([]);
    for (const reader of this.#readers()) reader.reset();
  }

  #readers(): (LiveQuery | Offer)[] {
    return [...this.#queries.values(), ...this.#offers.values()];
  }

  /** All that must hear of changed rows. */
  #followers(): (LiveQuery | Offer | Rollup)[] {
    return [...this.#readers(), ...this.#rollups.built];
  }

  #plans(): RollupPlans[] {
    return [...this.#watches.values()].flatMap(({ plans }) => plans ?? []);
  }

  #answer(watch: Watch, clock: Clock): Answer {
    const plans = plansInUse(watch);
    const live = this.#liveQuery(watch.query, watch.signature);
    return live.answer(windowOf(watch.query), clock, {
      rollup: plans && this.#rollups.find(plans),
      wider: this.#queries.get(watch.origin),
    });
  }

  #liveQuery(query: Query, signature: string): LiveQuery {
    const live = this.#queries.get(signature) ?? new LiveQuery(query, this.#columnSet);
    this.#queries.set(signature, live);
    return live;
  }

  #dropUnused(): void {
    const watched = [...this.#watches.values()].flatMap((it) => [it.signature, it.origin]);
    const used = new Set([...watched, ...this.#recent]);
    for (const signature of this.#queries.keys()) {
      if (!used.has(signature)) this.#queries.delete(signature);
    }
    this.#rollups.keepOnly(this.#plans());
  }
}
