import type { Cell } from '../../model/row.ts';
import { floorTo } from '../../model/timeline.ts';
import { DAY, HOUR, MINUTE } from '../../model/zone.ts';

const MAX_CACHED_DAYS = 20_000;
const dates = new Map<number, string>();
const days = new Map<Cell | undefined, number>();

const FIRST_TIME = Date.parse('0000-01-01');
const LAST_TIME = Date.parse('9999-12-31T23:59:59.999Z');

/** Whether a cell can name this time: its year has four digits. */
export function isStorableTime(time: number): boolean {
  return time >= FIRST_TIME && time <= LAST_TIME;
}

/** NaN for a cell that is not a time. */
export function parseTimeCell(cell: Cell | undefined): number {
  const time = typeof cell === 'string' ? Date.parse(cell) : NaN;
  return isStorableTime(time) ? time : NaN;
}

/** The start of the cell's day. Rows share few days, so each is parsed once. */
export function parseDateCell(cell: Cell | undefined): number {
  let day = days.get(cell);
  if (day === undefined) {
    if (days.size >= MAX_CACHED_DAYS) days.clear();
    day = floorTo(parseTimeCell(cell), DAY);
    days.set(cell, day);
  }
  return day;
}

function pad(value: number, digits: number): string {
  return String(Math.floor(value)).padStart(digits, '0');
}

// `toISOString` is too slow to call for every row of a search or an export.
export function dateCell(time: number): string {
  const day = Math.floor(time / DAY);
  let date = dates.get(day);
  if (date === undefined) {
    if (dates.size >= MAX_CACHED_DAYS) dates.clear();
    date = new Date(day * DAY).toISOString().slice(0, -'T00:00:00.000Z'.length);
    dates.set(day, date);
  }
  return date;
}

export function datetimeCell(time: number): string {
  const rest = time - Math.floor(time / DAY) * DAY;
  const minutes = `${pad(rest / HOUR, 2)}:${pad((rest % HOUR) / MINUTE, 2)}`;
  return `${dateCell(time)}T${minutes}:${pad((rest % MINUTE) / 1000, 2)}.${pad(rest % 1000, 3)}Z`;
}
