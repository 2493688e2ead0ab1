import { DAY, HOUR, MINUTE } from '../../model/zone.ts';

const MAX_CACHED_DAYS = 20_000;
const dates = new Map<number, string>();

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
