import { DAY, Zone } from '../../model/zone.ts';

export function toWallClock(instant: number, timeZone: string): number {
  return Zone.named(timeZone).toWall(instant);
}

/** A time that the clocks show twice is the first; 02:30 on a night that skips it is 03:30. */
export function fromWallClock(wallClock: number, timeZone: string): number {
  const zone = Zone.named(timeZone);
  const instant = zone.toInstant(wallClock);
  return zone.toWall(instant) === wallClock ? instant : wallClock - zone.offsetAt(wallClock - DAY);
}

function offsetText(offset: number): string {
  return `${offset < 0 ? '-' : '+'}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
}

/** `2024-03-09T08:00:00+01:00`. It stays as it is in UTC, and where that form cannot hold it. */
export function localTimeText(datetime: string, timeZone: string): string {
  const instant = Date.parse(datetime);
  if (timeZone === 'UTC' || Number.isNaN(instant)) return datetime;
  const wallClock = toWallClock(instant, timeZone);
  const text = new Date(wallClock)
    .toISOString()
    .replace(/(\.000)?Z$/, offsetText(wallClock - instant));
  return /^\d/.test(text) && Date.parse(text) === instant ? text : datetime;
}

/** `2024-03-09 08:00:00`, with an offset only where that alone would be read as another time. */
export function wallClockText(datetime: string, timeZone: string): string {
  const instant = Date.parse(datetime);
  const wallClock = toWallClock(instant, timeZone);
  const text = new Date(wallClock)
    .toISOString()
    .replace('T', ' ')
    .replace(/(\.000)?Z$/, '');
  return fromWallClock(wallClock, timeZone) === instant
    ? text
    : text + offsetText(wallClock - instant);
}
