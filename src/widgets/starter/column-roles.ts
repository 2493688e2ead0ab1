import { isTemporal, type Column, type ColumnId } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import type { Row } from '../../model/row.ts';
import {
  countsRows,
  isContactDetail,
  isNamedAsCode,
  isNumericCode,
  isProse,
  isSerial,
} from './left-out.ts';
import { profile, words, type Profile } from './profile.ts';
import { interestOf, quantityOf } from './quantity.ts';

const YEAR = words('year yr fy season');
const DIMENSION = words(`
  category region status type channel segment product department team country stage group plan
  priority owner rep agent assignee species genre
`);
const STAGE = words('stage step phase status');
const SIDE_DATE = words('birth dob born updated modified due end expiry expires closed');

/** The heading of a wide table's column, such as `2024`, `2024-03` or `2024 Q1`. */
const PERIOD = /^(19|20)\d\d( (\d\d|q[1-4]))?$/;
/** A period as text that sorts in order of time. */
const WEEK_OR_QUARTER = /^\d{4}[ -]?(W\d\d|Q[1-4])$/;

export interface Category {
  id: ColumnId;
  /** In the sample; unknown without one. */
  distinct?: number;
}

/** What each column is good for, best first. Contact details and prose are good for nothing. */
export interface ColumnRoles {
  measures: Extract<Measure, { column: ColumnId }>[];
  /** Dates, and then columns of years, quarters or weeks. */
  times: ColumnId[];
  /** Columns whose values repeat. */
  categories: Category[];
  /** Columns that name each row, such as the country in a table of countries. */
  labels: ColumnId[];
  /** The best column to break a measure down by. */
  breakdown: ColumnId | undefined;
  /** The category that is named like a step of a process, if any is. */
  stage: ColumnId | undefined;
  /** Ids and codes, which tell rows apart but mean nothing to a reader. */
  codes: ColumnId[];
  /** A wide table's amounts for each year, quarter or month, the latest first. */
  periods: ColumnId[];
}

function isYear(it: Profile): boolean {
  const { column, name, values } = it;
  const named =
    YEAR.test(name) || (column.format?.style === 'bare' && values.length > 0 && !isNamedAsCode(it));
  return (
    column.type === 'number' &&
    named &&
    values.every(
      (value) => Number.isInteger(value) && Number(value) >= 1500 && Number(value) <= 2200,
    )
  );
}

function isPeriodText({ values }: Profile): boolean {
  return values.length > 0 && values.every((value) => WEEK_OR_QUARTER.test(String(value)));
}

function repeats({ values, distinct }: Profile): boolean {
  return (
    values.length === 0 ||
    (distinct >= 2 && distinct <= values.length * (values.length < 30 ? 0.8 : 0.5))
  );
}

function isCode(it: Profile): boolean {
  if (it.column.type === 'text') return isNamedAsCode(it) || (!repeats(it) && isSerial(it));
  if (it.column.type !== 'number') return false;
  return isNumericCode(it) || (quantityOf(it) === 'unknown' && countsRows(it));
}

/** Nearly every row has the same value, so a chart of it would be one bar. */
function isLopsided({ values }: Profile): boolean {
  const middle = values[values.length >> 1];
  return values.filter((value) => value === middle).length > 0.95 * values.length;
}

function categoryScore(it: Profile): number {
  const { column, name, distinct, filled } = it;
  if (isLopsided(it)) return 0;
  const readable = distinct >= 3 && distinct <= 12 ? 4 : distinct <= 40 ? 2.5 : 1;
  return (readable + (DIMENSION.test(name) ? 1 : 0) - (column.type === 'boolean' ? 1 : 0)) * filled;
}

function best(profiles: Profile[], score: (it: Profile) => number): Profile[] {
  return profiles
    .map((it) => ({ it, score: score(it) }))
    .toSorted((a, b) => b.score - a.score)
    .map(({ it }) => it);
}

/** The latest period is often still being filled in, so those that are mostly blank do not count. */
function periodsAmong(amounts: Profile[]): Profile[] {
  const periods = amounts.filter((it) => PERIOD.test(it.name));
  const fullest = Math.max(...periods.map((it) => it.filled));
  return periods
    .filter((it) => it.filled >= 0.8 * fullest)
    .toSorted((a, b) => b.name.localeCompare(a.name));
}

function idsOf(profiles: Profile[]): ColumnId[] {
  return profiles.map((it) => it.column.id);
}

/** Guesses from names, formats and a sample of rows what an analyst would chart. */
export function columnRoles(columns: readonly Column[], sample: readonly Row[]): ColumnRoles {
  const all = columns
    .map((column) => profile(column, sample))
    .filter((it) => it.filled > 0 && !isContactDetail(it));
  const calendar = all.filter((it) => isYear(it) || isPeriodText(it));
  const codes = all.filter((it) => !calendar.includes(it) && isCode(it));
  const rest = all.filter((it) => !calendar.includes(it) && !codes.includes(it));
  const amounts = rest.filter((it) => it.column.type === 'number');
  const varied = rest.filter((it) => it.distinct !== 1);
  const dates = varied.filter((it) => isTemporal(it.column.type));
  const texts = varied.filter((it) => ['text', 'boolean'].includes(it.column.type) && !isProse(it));
  const periods = periodsAmong(amounts);
  const categories = best(texts.filter(repeats), categoryScore).map((it) => ({
    id: it.column.id,
    distinct: it.distinct || undefined,
  }));
  const labels = idsOf(texts.filter((it) => !repeats(it)));

  return {
    periods: idsOf(periods),
    measures: [...new Set([...periods, ...best(amounts, interestOf)])].map((it) => ({
      op: ['score', 'reading'].includes(quantityOf(it)) ? 'mean' : 'sum',
      column: it.column.id,
    })),
    times: idsOf([
      ...best(dates, (it) => it.filled - (SIDE_DATE.test(it.name) ? 0.5 : 0)),
      ...calendar.filter((it) => it.distinct !== 1),
    ]),
    categories,
    labels,
    breakdown: categories[0]?.id ?? labels[0],
    stage: texts.filter(repeats).find((it) => STAGE.test(it.name))?.column.id,
    codes: idsOf(codes),
  };
}
