import { tzOffset } from '@date-fns/tz/tzOffset';

export const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;

// Asking Intl takes microseconds, which a million rows would feel.
const offsetsByDay = new Map<string, Map<number, number>>();

function exactOffset(instant: number, timeZone: string): number {
  return Math.round(tzOffset(timeZone, new Date(instant)) * MINUTE);
}

function offsetOnDay(day: number, timeZone: string): number {
  const offsets = offsetsByDay.get(timeZone) ?? new Map<number, number>();
  let offset = offsets.get(day);
  if (offset === undefined) {
    offset = exactOffset(day * DAY, timeZone);
    offsetsByDay.set(timeZone, offsets.set(day, offset));
  }
  return offset;
}

function offsetAt(instant: number, timeZone: string): number {
  if (timeZone === 'UTC') return 0;
  const day = Math.floor(instant / DAY);
  const offset = offsetOnDay(day, timeZone);
  return offset === offsetOnDay(day + 1, timeZone) ? offset : exactOffset(instant, timeZone);
}

/** What a zone's clocks show at an instant, counted in milliseconds as if it were UTC. */
export function toWallClock(instant: number, timeZone: string): number {
  return instant + offsetAt(instant, timeZone);
}

/** A time that the clocks show twice is the first; one that they skip moves forward. */
export function fromWallClock(wallClock: number, timeZone: string): number {
  const early = wallClock - offsetAt(wallClock - DAY, timeZone);
  if (toWallClock(early, timeZone) === wallClock) return early;
  const late = wallClock - offsetAt(wallClock + DAY, timeZone);
  return toWallClock(late, timeZone) === wallClock ? late : early;
}

/** `2024-03-09 08:00:00`, with an offset only where that alone would be read as another time. */
export function wallClockText(datetime: string, timeZone: string): string {
  const instant = Date.parse(datetime);
  const wallClock = toWallClock(instant, timeZone);
  const text = new Date(wallClock)
    .toISOString()
    .replace('T', ' ')
    .replace(/(\.000)?Z$/, '');
  if (fromWallClock(wallClock, timeZone) === instant) return text;
  const offset = wallClock - instant;
  return `${text}${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
}
