import { isTemporal, type Column, type ColumnId } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import type { Cell, Row } from '../../model/row.ts';

const words = (list: string): RegExp => new RegExp(`\\b(${list.replaceAll(' ', '|')})s?\\b`);

const CODE = words(
  'id uuid guid key code zip zipcode postcode postal phone fax sku isbn ean fips ref index idx rank lat latitude lon lng longitude version unnamed',
);
const NUMBERED = /(\b(no|nr|num|number)|#)$|^(row|month|week|day|hour|quarter|weekday)$/;
const YEAR = words('year yr fy season');
const MONEY = words(
  'revenue sale amount total profit income spend cost mrr arr gmv value budget payment',
);
const HEADLINE = words('revenue sale amount total');
const QUANTITY = words('quantity qty unit count number volume population visit order');
const LEVEL = words(
  'price rate ratio percent percentage pct avg average mean median min max score rating age temp temperature humidity pressure speed wind latency duration ms height weight length width depth mass level per margin discount salary cpu memory load open high low close expectancy magnitude',
);
const DIMENSION = words(
  'category region status type channel segment product department team country stage group plan priority',
);
const FREE_TEXT = words('note comment description url link email address message');
const SIDE_DATE = words('birth dob born updated modified due end expiry expires closed');

/** The heading of a wide table's column, such as `2024`, `2024-03` or `2024 Q1`. */
const PERIOD = /^(19|20)\d\d( (\d\d|q[1-4]))?$/;

export interface Category {
  id: ColumnId;
  /** In the sample; unknown without one. */
  distinct?: number;
}

/** What each column is good for, best first. */
export interface ColumnRoles {
  measures: Extract<Measure, { column: ColumnId }>[];
  /** Dates, and then columns of years. */
  times: ColumnId[];
  /** Columns whose values repeat. */
  categories: Category[];
  /** Columns that name each row, such as the country in a table of countries. */
  labels: ColumnId[];
  /** A wide table's amounts for each year, quarter or month, the latest first. */
  periods: ColumnId[];
}

interface Profile {
  column: Column;
  /** In lower case, with spaces between the words of `unitPrice` and `unit_price`. */
  name: string;
  values: Cell[];
  distinct: number;
  /** The fraction of cells that are not blank. */
  filled: number;
}

function profile(column: Column, sample: readonly Row[]): Profile {
  const name = column.name
    .replaceAll(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replaceAll(/[_.-]+/g, ' ')
    .trim()
    .toLowerCase();
  const values = sample
    .map(([, cells]) => cells[column.id] ?? null)
    .filter((cell) => cell !== null);
  const filled = sample.length > 0 ? values.length / sample.length : 1;
  return { column, name, values, distinct: new Set(values).size, filled };
}

function isYear({ column, name, values }: Profile): boolean {
  const named =
    YEAR.test(name) || (column.format?.style === 'bare' && values.length > 0 && !CODE.test(name));
  return (
    column.type === 'number' &&
    named &&
    values.every(
      (value) => Number.isInteger(value) && Number(value) >= 1500 && Number(value) <= 2200,
    )
  );
}

function isCode({ column, name, values }: Profile): boolean {
  if (column.format?.style === 'currency') return false;
  if (CODE.test(name) || NUMBERED.test(name) || column.format?.style === 'bare') return true;
  if (MONEY.test(name) || QUANTITY.test(name) || LEVEL.test(name)) return false;
  return values.length >= 10 && values.every((value, index) => value === Number(values[0]) + index);
}

/** A level, such as a price or a temperature, means nothing when added up. */
function isLevel({ column, name }: Profile): boolean {
  if (column.format?.style === 'percent' || name.includes('%')) return true;
  return !name.startsWith('total') && (LEVEL.test(name) || column.format?.style === 'duration');
}

function measureScore(it: Profile): number {
  const money = it.column.format?.style === 'currency' || MONEY.test(it.name);
  const interest =
    (money ? 4 : 0) + (HEADLINE.test(it.name) ? 1 : 0) + (QUANTITY.test(it.name) ? 1 : 0);
  const constant = it.values.length > 1 && it.distinct === 1;
  return ((isLevel(it) ? interest / 4 : interest + 1) + 2) * it.filled * (constant ? 0.1 : 1);
}

function categoryScore({ column, name, distinct, filled }: Profile): number {
  const readable = distinct >= 3 && distinct <= 12 ? 4 : distinct <= 40 ? 2.5 : 1;
  return (
    (readable +
      (DIMENSION.test(name) ? 1 : 0) -
      (column.type === 'boolean' ? 1 : 0) -
      (CODE.test(name) ? 0.9 : 0)) *
    filled
  );
}

function repeats({ values, distinct }: Profile): boolean {
  return (
    values.length === 0 ||
    (distinct >= 2 && distinct <= values.length * (values.length < 30 ? 0.8 : 0.5))
  );
}

function isProse({ name, values }: Profile): boolean {
  return (
    FREE_TEXT.test(name) ||
    values.filter((value) => String(value).length > 50).length > values.length / 4
  );
}

function best(profiles: Profile[], score: (it: Profile) => number): Profile[] {
  return profiles.toSorted((a, b) => score(b) - score(a));
}

/** The latest period is often still being filled in, so those that are mostly blank do not count. */
function periodsAmong(amounts: Profile[]): Profile[] {
  const periods = amounts.filter((it) => PERIOD.test(it.name));
  const fullest = Math.max(...periods.map((it) => it.filled));
  return periods
    .filter((it) => it.filled >= 0.8 * fullest)
    .toSorted((a, b) => b.name.localeCompare(a.name));
}

/** Guesses from names, formats and a sample of rows what an analyst would chart. */
export function columnRoles(columns: readonly Column[], sample: readonly Row[]): ColumnRoles {
  const all = columns.map((column) => profile(column, sample)).filter((it) => it.filled > 0);
  const amounts = all.filter((it) => it.column.type === 'number' && !isYear(it) && !isCode(it));
  const varied = all.filter((it) => it.distinct !== 1);
  const dates = varied.filter((it) => isTemporal(it.column.type));
  const texts = varied.filter((it) => ['text', 'boolean'].includes(it.column.type) && !isProse(it));
  const periods = periodsAmong(amounts);

  return {
    periods: periods.map((it) => it.column.id),
    measures: [...new Set([...periods, ...best(amounts, measureScore)])].map((it) => ({
      op: isLevel(it) ? 'mean' : 'sum',
      column: it.column.id,
    })),
    times: [
      ...best(dates, (it) => it.filled - (SIDE_DATE.test(it.name) ? 0.5 : 0)),
      ...varied.filter(isYear),
    ].map((it) => it.column.id),
    categories: best(texts.filter(repeats), categoryScore).map((it) => ({
      id: it.column.id,
      distinct: it.distinct || undefined,
    })),
    labels: best(
      texts.filter((it) => !repeats(it)),
      (it) => (isCode(it) ? 0 : 1),
    ).map((it) => it.column.id),
  };
}

/** The best column to break a measure down by. */
export function breakdownColumn({ categories, labels }: ColumnRoles): ColumnId | undefined {
  return categories[0]?.id ?? labels[0];
}
