import * as z from 'zod/mini';
import { TIME_UNITS } from './calendar.ts';
import { numberFormatSchema, type ColumnId } from './column.ts';
import type { Cycle } from './cycle.ts';
import { dateRangeSchema, filterSchema, type Filter } from './filter.ts';
import type { QuotasQuery } from './quotas.ts';
import type { RowId } from './row.ts';

const column = z.string();

/** What any measure may have besides its calculation. */
const own = {
  /** It measures only these of the rows. */
  filter: z.optional(filterSchema),
  label: z.optional(z.string()),
  format: z.optional(numberFormatSchema),
  /** Tells it from others. A measure that stands for a metric has the metric's. */
  id: z.optional(z.string()),
};

/**
 * Blanks are skipped. With nothing to measure, a count is 0 and anything else is blank.
 * `distinct` and `latest` take any column, `min` and `max` numbers or times, the others numbers.
 */
export const measureSchema = z.discriminatedUnion('op', [
  z.object({ ...own, op: z.literal('count') }),
  z.object({ ...own, op: z.enum(['distinct', 'sum', 'mean', 'min', 'max', 'median']), column }),
  /** Interpolated, like PostgreSQL's `percentile_cont`. */
  z.object({
    ...own,
    op: z.literal('percentile'),
    column,
    percent: z.number().check(z.gte(0), z.lte(100)),
  }),
  /** The value in the row with the greatest `by`; ties, and no `by`, go to the newest row. */
  z.object({ ...own, op: z.literal('latest'), column, by: z.optional(column) }),
  /** The fraction of rows that meet a condition. */
  z.object({ ...own, op: z.literal('share'), where: filterSchema }),
  /** One column's sum over another's. */
  z.object({ ...own, op: z.literal('ratio'), column, per: column }),
  /** Replaced by the metric's own measure before the engine is asked. */
  z.object({ ...own, op: z.literal('metric'), id: z.string() }),
  /** Names metrics by id, and is worked out for each group. A blank total counts as zero in it. */
  z.object({
    ...own,
    op: z.literal('formula'),
    formula: z.string(),
    addsUp: z.optional(z.boolean()),
  }),
]);

export type Measure = z.infer<typeof measureSchema> & Resolved;

/** What a measure gains once the metrics that it names have been filled in. It is never stored. */
interface Resolved {
  /** A formula's metrics. */
  inputs?: Measure[];
  /** Whether a formula would give the same for twice as many rows of the same sort. */
  isRate?: boolean;
  /** Those of its metric. They are fixed where a formula sets one range against another. */
  dates?: Partial<Period> & { isFixed?: true };
  /** For `latest` in a history: what becomes of several rows at the latest time. */
  ties?: 'add' | 'blank';
  /** As the widget holds it. */
  stored?: Measure;
}

export const groupingSchema = z.object({
  column,
  /** For dates and times. `auto` takes the finest unit that gives a readable number of marks. */
  unit: z.optional(z.enum([...TIME_UNITS, 'auto'])),
  /** Keeps the groups with the greatest first measure (the least, if ordered by it ascending). */
  top: z.optional(z.int().check(z.gte(1), z.lte(1000))),
  /** Measures the groups that `top` left out as one more, named "Other". */
  other: z.optional(z.boolean()),
});
export type Grouping = z.infer<typeof groupingSchema> & {
  /** For dates and times, in place of a unit. */
  cycle?: Cycle;
  /** For numbers: the width of a bin, which holds its start and not its end. */
  bin?: number | 'auto';
  /** Units and bins grow until there are no more buckets than this. */
  most?: number;
};

export const periodSchema = z.object({ column, range: dateRangeSchema });
export type Period = z.infer<typeof periodSchema>;

export const sortSchema = z.object({ column, descending: z.boolean() });
export type Sort = z.infer<typeof sortSchema> & {
  /** Texts that come in this order, before all others. */
  order?: string[];
};

/** What a period is compared with: the one before it, or itself a week or a year earlier. */
export const BASELINES = ['period', 'week', 'year'] as const;
export type Baseline = (typeof BASELINES)[number];

export interface SummaryQuery {
  kind: 'summary';
  /** Rows that all of them filter out are left out altogether, and make no groups. */
  measures: Measure[];
  /** None for a single figure, one for marks along an axis, two to split them into series. */
  groupBy: Grouping[];
  /** Divides each mark further, as a pivot's second level of rows does. */
  inner?: Grouping;
  /** Asks for the first grouping's least and greatest key, shown or not. */
  outermost?: true;
  filter?: Filter;
  period?: Period;
  /** Leaves out the period's rows that are dated after the present minute, or day for a `date`. */
  soFar?: boolean;
  /**
   * Also measures an earlier period, and both only as far as this one has elapsed. `true` is like
   * `period`, but for the totals alone, and takes an earlier period with no rows for a count of zero.
   */
  compare?: boolean | Baseline;
  /** For a running total: a day that only the earlier period has counts with the day before it. */
  accumulates?: boolean;
  /** Of the first grouping; by key, ascending, unless given. Blanks and "Other" come last. */
  order?: { by: 'key' | 'measure'; descending: boolean };
}

export interface PointsQuery {
  kind: 'points';
  x: ColumnId;
  y: ColumnId;
  series?: ColumnId;
  filter?: Filter;
}

export interface RowsQuery {
  kind: 'rows';
  filter?: Filter;
  /** Keeps rows in which any cell shows or stores this, ignoring case and accents. */
  search?: string;
  /**
   * Blanks come last either way; ties, and no sort, go by row id. Text sorts without case and
   * accents first, as do the keys of groups.
   */
  sort?: Sort[];
  held?: HeldRow;
  offset: number;
  limit: number;
}

/** A row that stands at this position for as long as it exists, whatever its cells. */
export interface HeldRow {
  id: RowId;
  position: number;
}

/** Tells the rows that meet a filter by a hash of some columns, which outlasts a row's id. */
export interface PrintsQuery {
  kind: 'prints';
  filter: Filter;
  columns: ColumnId[];
  /** With more rows than this, the result has only their number. */
  limit: number;
}

export type Query = SummaryQuery | PointsQuery | RowsQuery | QuotasQuery | PrintsQuery;
