import type { Clock } from '../model/calendar.ts';
import type { ColumnId } from '../model/column.ts';
import { allOf, conjuncts } from '../model/filter.ts';
import type { Query } from '../model/query.ts';
import type { QueryProblem, Result } from '../model/result.ts';
import { isKnownZone, unknownZoneMessage } from '../model/zone.ts';
import type { Slots } from './arrays.ts';
import { OrderedRows } from './order/ordered-rows.ts';
import { PointsView } from './points-view.ts';
import { PrintsView } from './prints-view.ts';
import { QuotasView } from './quotas-view.ts';
import { RollupView } from './rollup/rollup-view.ts';
import type { Rollup } from './rollup/rollup.ts';
import { RowsView } from './rows-view.ts';
import { QueryError, Scope, type ColumnReader, type Lifetime } from './scope.ts';
import { SummaryView } from './summary/summary-view.ts';
import type { View, Window } from './view.ts';

/** Past both of these, building a view afresh costs less than following the changes. */
const REBUILD_ROWS = 1000;
const REBUILD_SHARE = 0.25;

export interface Answer {
  result: Result | QueryProblem;
  lifetime: Lifetime;
  version: number;
}

/** What a new view may start from, in place of all the rows. */
export interface Shortcuts {
  rollup?: Rollup;
  /** The same query with fewer conditions. */
  wider?: LiveQuery;
}

/** Queries that differ only in their window have one signature, and share their state. */
export function signatureOf(query: Query): string {
  const conditions = conjuncts(allOf(query.filter));
  if (query.kind !== 'rows') return JSON.stringify([conditions, { ...query, filter: undefined }]);
  return JSON.stringify([conditions, query.search || '', query.sort ?? []]);
}

export function windowOf(query: Query): Window {
  return query.kind === 'rows' ? query : { offset: 0, limit: Infinity };
}

/** Fails even a query with no time in it, so that a board is never half right. */
function checkZone({ timeZone }: Clock): void {
  if (isKnownZone(timeZone)) return;
  throw new QueryError('unknown-zone', undefined, unknownZoneMessage(timeZone));
}

function createView(query: Query, scope: Scope, rollup?: Rollup): View {
  switch (query.kind) {
    case 'summary':
      return rollup ? new RollupView(query, rollup, scope) : new SummaryView(query, scope);
    case 'points':
      return new PointsView(query, scope);
    case 'rows':
      return new RowsView(query, scope);
    case 'quotas':
      return new QuotasView(query, scope);
    case 'prints':
      return new PrintsView(query, scope);
  }
}

/** A query's view: built when first read, fed with changes, and dropped when it cannot follow. */
export class LiveQuery {
  /** Rises whenever the rows may have changed the result. */
  version = 0;
  readonly #query: Query;
  readonly #columnSet: ColumnReader;
  #built: { view: View | QueryProblem; scope: Scope } | undefined;
  #unreadRows = 0;

  constructor(query: Query, columnSet: ColumnReader) {
    this.#query = query;
    this.#columnSet = columnSet;
  }

  get isBuilt(): boolean {
    return this.#built !== undefined;
  }

  reset(): void {
    this.#built = undefined;
    this.version++;
  }

  /** Drops the view if the clock has outrun it. */
  expire(clock: Clock): void {
    if (this.#built && !this.#built.scope.covers(clock)) this.reset();
  }

  /** New names, order or formats change only what a problem says and what a search finds. */
  followLooks(): void {
    const searches = this.#query.kind === 'rows' && this.#query.search;
    if (this.#built && (searches || 'cause' in this.#built.view)) this.reset();
  }

  /** Whether an edit to these stored columns of existing rows can change the result. */
  dependsOn(columns: Set<ColumnId>): boolean {
    if (this.#query.kind === 'rows') return columns.size > 0;
    return this.#built?.scope.readsAny(columns) ?? false;
  }

  update(change: 'add' | 'remove', slots: Slots): void {
    const view = this.#built?.view;
    if (!view || 'cause' in view || slots.length === 0) return;
    this.#unreadRows += slots.length;
    const worthFollowing = Math.max(REBUILD_ROWS, this.#columnSet.store.ids.size * REBUILD_SHARE);
    if (this.#unreadRows > worthFollowing) this.reset();
    else if (view[change](slots)) this.version++;
  }

  /** Says that the last answer is still in use, so the view is worth keeping up. */
  keepAlive(): void {
    this.#unreadRows = 0;
  }

  answer(window: Window, clock: Clock, shortcuts?: Shortcuts): Answer {
    const { view, scope: built } = this.#buildFor(clock, shortcuts);
    const scope = new Scope(this.#columnSet, clock);
    scope.endBy(built.end);
    const result = 'cause' in view ? view : view.result(scope, window);
    return { result, lifetime: scope, version: this.version };
  }

  positionOf(slot: number, { held }: Window, clock: Clock): number | undefined {
    const { view } = this.#buildFor(clock);
    return view instanceof RowsView ? view.positionOf(slot, held) : undefined;
  }

  #buildFor(
    clock: Clock,
    { rollup, wider }: Shortcuts = {},
  ): { view: View | QueryProblem; scope: Scope } {
    this.keepAlive();
    const last = this.#built?.view;
    // A rollup that is no longer offered may no longer be kept up.
    if (last instanceof RollupView && last.rollup !== rollup) this.#built = undefined;
    if (this.#built) return this.#built;
    const scope = new Scope(this.#columnSet, clock);
    try {
      checkZone(clock);
      const view = createView(this.#query, scope, rollup);
      const origin = wider && wider.#built?.view;
      if (view instanceof OrderedRows && origin instanceof OrderedRows) view.startFrom(origin);
      this.#built = { view, scope };
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      this.#built = { view: error.problem, scope };
    }
    return this.#built;
  }
}
