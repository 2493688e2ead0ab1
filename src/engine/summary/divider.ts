import type { Span } from '../../model/period.ts';
import type { Grouping } from '../../model/query.ts';
import type { Division } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { Slots } from '../arrays.ts';
import { TIMES, type Scope } from '../scope.ts';
import { CycleBuckets } from './cycle-buckets.ts';
import { NumberBins } from './number-bins.ts';
import { TimeBuckets } from './time-buckets.ts';

/** Makes buckets of a column's values. Their keys are numbers that sort in the buckets' order. */
export interface Divider {
  readonly division: Division;
  /** Whether the buckets are coarser than asked, so as not to be too many. */
  readonly reduced: boolean;
  keyOf(value: number): number;
  cellOf(key: number): Cell;
  add?(slots: Slots): void;
  remove?(slots: Slots): void;
  /** Whether the rows, whose outermost keys are `first` and `last`, call for these buckets. */
  stillSuits?(first: number, last: number, rows: () => Slots): boolean;
  /** The key of every bucket to show, with rows or without, unless they are too many. */
  unbrokenRun(first: number, last: number): number[] | undefined;
}

/** `period` is the query's, if it is on the grouping's column. */
export function dividerFor(
  { column, unit, cycle, bin, most }: Grouping,
  period: Span | undefined,
  slots: Slots,
  scope: Scope,
): Divider | undefined {
  const vector = scope.vector(column);
  if (bin && vector.type === 'number') return new NumberBins(vector, bin, slots, most);
  if (!TIMES.includes(vector.type)) return undefined;
  if (cycle) return new CycleBuckets(vector, cycle, scope.clock);
  const grain = scope.columnSet.column(column).recorded?.every;
  return unit && new TimeBuckets(vector, { unit, period, grain, most }, slots, scope.clock);
}
