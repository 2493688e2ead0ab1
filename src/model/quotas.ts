import type { Calendar, TimeUnit } from './calendar.ts';
import type { ColumnId } from './column.ts';
import type { DateRange, Filter } from './filter.ts';
import { fiscalPeriodAt, type Span } from './period.ts';
import type { Cell } from './row.ts';
import { Timeline } from './timeline.ts';

/** Sums a target's dataset by period and by one of its matched columns. */
export interface QuotasQuery {
  kind: 'quotas';
  column: ColumnId;
  /** Without it, each row is a quota for every period. */
  dateColumn?: ColumnId;
  per: TimeUnit;
  /** With the period, they say whose quota a row is. */
  matched: ColumnId[];
  groupBy?: ColumnId;
  filter?: Filter;
  /** Keeps the periods that it touches. */
  range?: DateRange;
}

export interface Quota {
  /** Of `groupBy`, as its first row spells it. */
  key: Cell;
  /** When its period begins, if rows are dated. */
  start?: number;
  sum: number;
  rows: number;
  /** The value of each of its rows, if they agree. */
  level?: number;
  /** The matched cells of a row that is there twice, which makes the sum doubtful. */
  duplicate?: Cell[];
}

export interface QuotasResult {
  kind: 'quotas';
  quotas: Quota[];
  /** The month that its quarters and years run from. */
  fiscalYearStart?: number;
  /** Rows with no number, or with no date where they need one. They are in no quota. */
  incompleteRows: number;
  /** Matched cells that have several different rows in a period, where most have one. */
  repeated?: { cells: Cell[]; start?: number; rows: number };
  rowCount: number;
}

/** The range that is the present one of a target's periods. */
export function presentPeriod(per: TimeUnit, { fiscalYearStart = 1 }: Calendar): DateRange {
  const isFiscal =
    (per === 'quarter' && fiscalYearStart % 3 !== 1) || (per === 'year' && fiscalYearStart !== 1);
  return isFiscal ? { kind: 'this-fiscal', unit: per } : { kind: 'this', unit: per };
}

/** The target's period that holds a time. Quarters and years are the fiscal ones. */
export function quotaPeriodAt(time: number, per: TimeUnit, calendar: Calendar): Span {
  if (per === 'quarter' || per === 'year') return fiscalPeriodAt(time, per, calendar);
  const timeline = new Timeline(calendar);
  return { start: timeline.floor(time, per), end: timeline.end(time, per) };
}
