import { dequal } from 'dequal';
import type { Clock } from '../model/calendar.ts';
import type { Column, ColumnId, ColumnType } from '../model/column.ts';
import type { DateRange } from '../model/filter.ts';
import { resolveRange, type ResolvedRange } from '../model/period.ts';
import type { QueryProblem } from '../model/result.ts';
import { floorTo } from '../model/timeline.ts';
import { MINUTE } from '../model/zone.ts';
import type { Scans } from './scans.ts';
import type { RowStore } from './store/row-store.ts';
import type { Vector } from './store/vector.ts';
import type { Sums } from './summary/aggregates.ts';

const HOLDS: Record<ColumnType, string> = {
  text: 'text',
  number: 'numbers',
  boolean: 'yes or no',
  date: 'dates',
  datetime: 'times',
};

export const TIMES: ColumnType[] = ['date', 'datetime'];
export const QUANTITIES: ColumnType[] = ['number', ...TIMES];

/** Thrown while a query is built, and handed to its caller as a `QueryProblem`. */
export class QueryError extends Error {
  readonly problem: QueryProblem;

  constructor(cause: QueryProblem['cause'], column: ColumnId | undefined, message: string) {
    super(message);
    this.problem = { kind: 'problem', cause, column, message };
  }
}

/** What is known of the rows that one slot stands for. */
export interface Gathered {
  rowsIn(slot: number): number;
  sumsOf(column: ColumnId): Sums;
}

/** Where a scope finds columns, stored or computed. */
export interface ColumnReader {
  readonly store: RowStore;
  readonly scans: Scans;
  /** Set if the slots are a rollup's cells, and not the store's rows. */
  readonly gathered?: Gathered;
  column(id: ColumnId): Column;
  soundColumns(): Column[];
  vector(id: ColumnId, reader: Scope): Vector;
}

/** Asked many times for each write, so it copies nothing. */
function isSameCalendar(a: Clock, b: Clock): boolean {
  let key: keyof Clock;
  for (key in a) if (key !== 'now' && a[key] !== b[key] && !dequal(a[key], b[key])) return false;
  for (key in b) if (!(key in a)) return false;
  return true;
}

/** How long something worked out at one reading of the clock stays true. */
export class Lifetime {
  readonly clock: Clock;
  #end = Infinity;

  constructor(clock: Clock) {
    this.clock = { ...clock };
  }

  get end(): number {
    return this.#end;
  }

  endBy(time: number): void {
    this.#end = Math.min(this.#end, time);
  }

  /** A clock that was set back ends it too, if the clock mattered at all. */
  covers(clock: Clock): boolean {
    const { now } = clock;
    if (!isSameCalendar(this.clock, clock)) return false;
    return this.#end === Infinity || (now >= floorTo(this.clock.now, MINUTE) && now < this.#end);
  }
}

/** Lends columns and the clock to whatever is being built, and notes what it came to rely on. */
export class Scope extends Lifetime {
  readonly columnSet: ColumnReader;
  /** The columns read, directly or through formulas. */
  readonly inputs = new Set<ColumnId>();

  constructor(columnSet: ColumnReader, clock: Clock) {
    super(clock);
    this.columnSet = columnSet;
  }

  vector(id: ColumnId, types?: ColumnType[]): Vector {
    const vector = this.columnSet.vector(id, this);
    if (!types || types.includes(vector.type)) return vector;
    const wanted = new Intl.ListFormat('en', { type: 'disjunction' });
    throw this.wrongType(id, `but this needs ${wanted.format(types.map((type) => HOLDS[type]))}`);
  }

  readsAny(columns: Set<ColumnId>): boolean {
    for (const id of columns) if (this.inputs.has(id)) return true;
    return false;
  }

  /** Takes on the inputs and the lifetime of something that it reads. */
  relyOn(other: Scope): void {
    for (const input of other.inputs) this.inputs.add(input);
    this.endBy(other.end);
  }

  /** Every column but those whose formula or lookup is wrong. */
  allVectors(): [ColumnId, Vector][] {
    return this.columnSet.soundColumns().map(({ id }) => [id, this.vector(id)]);
  }

  range(id: ColumnId, range: DateRange): ResolvedRange {
    const resolved = resolveRange(range, this.clock);
    if (!resolved) throw this.wrongType(id, 'but the range does not name a valid date');
    this.endBy(resolved.movesAt);
    return resolved;
  }

  wrongType(id: ColumnId, objection: string): QueryError {
    const holds = HOLDS[this.vector(id).type];
    const { name } = this.columnSet.column(id);
    return new QueryError('wrong-type', id, `“${name}” holds ${holds}, ${objection}.`);
  }
}
