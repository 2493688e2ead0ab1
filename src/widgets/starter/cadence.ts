import type { TimeUnit } from '../../model/calendar.ts';
import { isTemporal, type Column, type ColumnId } from '../../model/column.ts';
import type { Row } from '../../model/row.ts';
import { DAY } from '../../model/zone.ts';
import { rowsByValue } from './profile.ts';

/** The fewest days that each unit has, less a little for a change of the clocks. */
const UNITS: [TimeUnit, number][] = [
  ['year', 364],
  ['quarter', 88],
  ['month', 27.9],
  ['week', 6.9],
];
const MAX_KEY_CANDIDATES = 8;
/** A few rows may have been entered twice. */
const MIN_UNIQUE = 0.98;
/** In a table of periods, most things have a row in most periods. Events are sparser. */
const MIN_DENSITY = 0.4;

/** The days from each of a column's dates to the next, the fewest first. */
function gapsIn(time: Column, rows: readonly Row[]): number[] {
  if (!isTemporal(time.type)) return [];
  const days = [...rowsByValue(rows, time.id).keys()]
    .map((cell) => Date.parse(String(cell)) / DAY)
    .toSorted((a, b) => a - b);
  return days
    .slice(1)
    .map((day, index) => day - (days[index] ?? day))
    .toSorted((a, b) => a - b);
}

/** The unit that a column's dates are spaced by, if that is a week or more. */
export function unitOf(time: Column, rows: readonly Row[]): TimeUnit | undefined {
  const [shortest = 0] = gapsIn(time, rows);
  return UNITS.find(([, length]) => shortest >= length)?.[0];
}

/** Events have a time each too, but readings are taken at even steps. */
function isSteady(time: Column, rows: readonly Row[]): boolean {
  const gaps = gapsIn(time, rows);
  const usual = gaps[gaps.length >> 1] ?? 0;
  return gaps.filter((gap) => Math.abs(gap - usual) <= 0.15 * usual).length >= gaps.length / 2;
}

function countDistinct(rows: readonly Row[], columns: ColumnId[]): number {
  return new Set(rows.map(([, cells]) => columns.map((id) => cells[id]).join('\n'))).size;
}

/**
 * In a table with one row for each thing and period, the columns that say which thing: none for a
 * single series, and otherwise some of the candidates. Undefined for a list of events.
 */
export function seriesKeys(
  all: readonly Row[],
  timeColumn: Column,
  candidates: ColumnId[],
): ColumnId[] | undefined {
  const time = timeColumn.id;
  const rows = all.filter(([, cells]) => (cells[time] ?? null) !== null);
  const periods = countDistinct(rows, [time]);
  if (periods < 2 || (timeColumn.type === 'datetime' && !isSteady(timeColumn, rows)))
    return undefined;

  const few = candidates.slice(0, MAX_KEY_CANDIDATES);
  const pairs = few.flatMap((first, index) => few.slice(index + 1).map((next) => [first, next]));
  return [[], ...few.map((id) => [id]), ...pairs, few].find(
    (keys) =>
      rows.length >= MIN_DENSITY * periods * countDistinct(rows, keys) &&
      countDistinct(rows, [time, ...keys]) >= MIN_UNIQUE * rows.length,
  );
}
