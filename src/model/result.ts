import type { TimeUnit } from './calendar.ts';
import type { Cycle } from './cycle.ts';
import type { Query } from './query.ts';
import type { QuotasResult } from './quotas.ts';
import type { Cell, Row, RowId } from './row.ts';
import type { Standing } from './standing.ts';

/** About as many marks as a chart can draw; a result with more says that it was reduced. */
export const MAX_MARKS = 1000;
export const MAX_INNER_MARKS = 500;

/** How a grouping made buckets of its column's values, if it did. */
export interface Division {
  /** A unit or a bin is coarser than asked if it had to be. */
  unit?: TimeUnit;
  bin?: number;
  cycle?: Cycle;
}

/** Why a bucket of time is not whole: the day on which its data begins or ends, or that it is still running. */
export interface Shortfall {
  from?: string;
  to?: string;
  isRunning?: true;
}

/** One group of one grouping. A bucket's key is its start, as a cell of the column's type, or its place in a cycle. */
export interface Group {
  key: Cell;
  /** Set on the group that stands for everything `top` left out. */
  other?: true;
  /** One value per measure, over all the group's rows. */
  values: Cell[];
  /** The client adds this. */
  partial?: Shortfall;
}

/** The measures of a period and of an earlier one, over the same elapsed time. */
export interface Compared {
  current: Cell[];
  previous: Cell[];
}

export interface Mark extends Group {
  /** With `compare`, unless nothing earlier stands against this mark. */
  comparison?: Compared;
  standing?: Standing;
  /** With a second grouping: the measures for each of the result's `series`; null has no rows. */
  bySeries?: (Cell[] | null)[];
  /** With `inner`: those of its groups that have rows, by key. */
  inner?: Mark[];
  /** A bucket with no rows, which is there so that a gap can differ from zero. */
  empty?: true;
}

/** Its own `Division` is that of the first grouping. */
export interface SummaryResult extends Division {
  kind: 'summary';
  /** One value per measure, over every row that matched. */
  totals: Cell[];
  rowCount: number;
  /** The first grouping's groups. Time buckets run unbroken over the period, or else the data. */
  marks: Mark[];
  /** The second grouping's groups, by key. With no `top`, the greatest that fit: at least 20. */
  series: Group[];
  seriesBy?: Division;
  /** Absent with an `inner` grouping if that would make more than `MAX_INNER_MARKS`. */
  innerBy?: Division;
  outermost?: [first: Cell, last: Cell];
  /** How many groups the first grouping has, shown or not. Empty buckets do not count. */
  groupCount: number;
  /** Whether `MAX_MARKS` forced groups out or the unit up. */
  reduced: boolean;
  /** The period's bounds and the clock, in milliseconds since the epoch; `end` is excluded. */
  period?: { start: number; end: number; now: number };
  /** With `compare`. `lacking` says why it has no earlier values: the periods overlap, or it has no rows. */
  comparison?: Compared & { lacking?: 'overlap' | 'no-rows' };
  /** What a comparison from a metric's history is with, in words. */
  comparedWith?: string;
  /** The client adds these three, and the marks' standings, where a measure has a target. */
  standing?: Standing;
  /** Which of the measures the standings are of. */
  targeted?: number;
  /** Set if a goal or target was withheld, because it does not hold for these rows. */
  isUnjudged?: true;
  /** The client gives a funnel's stages in their order, if they have one. It may be filtered so as to lack its start. */
  stages?: { keys: Cell[]; hasStart: boolean };
  /** Set once a pivot's values have been made percentages. */
  holdsShares?: true;
  notes?: PinnedNote[];
}

/** A note on a time axis, over the marks whose keys are from `first` to `last`. */
export interface PinnedNote {
  text: string;
  first: string;
  last: string;
  isPublic: boolean;
}

export interface PointsResult {
  kind: 'points';
  points: { id: RowId; x: Cell; y: Cell; series?: Cell }[];
  /** How many points there are; `points` is a stable sample when this passes `MAX_MARKS`. */
  rowCount: number;
}

export interface RowsResult {
  kind: 'rows';
  offset: number;
  /** With their computed cells. */
  rows: Row[];
  /** How many rows matched. */
  rowCount: number;
  /** Set if the query's held row is there besides those. */
  hasExtraRow?: true;
}

export interface PrintsResult {
  kind: 'prints';
  prints: Map<RowId, number>;
  rowCount: number;
}

export interface QueryProblem {
  kind: 'problem';
  /** `loading` is for a lookup whose source has yet to answer. */
  cause:
    'missing-column' | 'wrong-type' | 'bad-formula' | 'bad-lookup' | 'loading' | 'unknown-zone';
  /** Absent when no column is at fault. */
  column?: string;
  message: string;
}

/** Stands in for a `paletteQuery`'s result where the values that are not shown must not be named. */
export interface PaletteResult {
  kind: 'palette';
  slots: [key: Cell, slot: number][];
  rowCount?: undefined;
}

export type Result =
  SummaryResult | PointsResult | RowsResult | QuotasResult | PrintsResult | PaletteResult;
export type ResultOf<Q extends Query> = Extract<Result, { kind: Q['kind'] }>;
