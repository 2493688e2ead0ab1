import type { Clock, TimeUnit } from './calendar.ts';
import type { ColumnType } from './column.ts';
import type { DateRange } from './filter.ts';
import { floorTo, isPartOfDay, Timeline } from './timeline.ts';
import { DAY, MINUTE, Zone } from './zone.ts';

/** Milliseconds since the epoch; `end` is excluded. */
export interface Span {
  start: number;
  end: number;
}

/** A date range at one moment: `count` whole units. */
export interface ResolvedRange extends Span {
  count: number;
  unit: TimeUnit;
  /** When the range next moves. */
  movesAt: number;
}

export function isDateCell(cell: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(cell);
}

/** The instant of a `datetime` cell, or at which a `date` begins; NaN for anything else. */
export function instantOf(cell: string, zone: Zone): number {
  const time = /^\d{4}-\d\d-\d\d/.test(cell) ? Date.parse(cell) : NaN;
  return isDateCell(cell) && !Number.isNaN(time) ? zone.toInstant(time) : time;
}

/** Undefined if the range names a time that is not one. */
export function resolveRange(range: DateRange, clock: Clock): ResolvedRange | undefined {
  const timeline = new Timeline(clock);
  if (range.kind === 'between' || range.kind === 'bucket') {
    const [from, to, unit] =
      range.kind === 'between'
        ? [range.from, range.to, 'day' as const]
        : [range.start, range.start, range.unit];
    const [start, last] = [instantOf(from, timeline.zone), instantOf(to, timeline.zone)];
    if (Number.isNaN(start + last)) return undefined;
    const count = timeline.startsBetween(start, last, unit) + 1;
    return { start, end: timeline.end(last, unit), count, unit, movesAt: Infinity };
  }

  const { unit } = range;
  const movesAt = timeline.end(clock.now, unit);
  if (range.kind === 'previous') {
    const end = timeline.floor(clock.now, unit);
    return { start: timeline.floor(end - 1, unit), end, count: 1, unit, movesAt };
  }
  const count = range.kind === 'last' ? range.count : 1;
  return { start: timeline.step(clock.now, 1 - count, unit), end: movesAt, count, unit, movesAt };
}

/** A span of instants as values of a column: for a `date`, the calendar days that it touches. */
export function spanFor(type: ColumnType, { start, end }: Span, timeZone: string): Span {
  if (type !== 'date') return { start, end };
  const zone = Zone.named(timeZone);
  const first = floorTo(zone.toWall(start), DAY);
  return { start: first, end: end > start ? floorTo(zone.toWall(end - 1), DAY) + DAY : first };
}

export interface ElapsedSpans {
  current: Span;
  previous: Span;
  /** When more will have elapsed. */
  movesAt: number;
}

/**
 * A range and the one before it, both cut after the present minute (or day, for a `date`), as
 * values of a column. A range that is over stands against the whole of the one before.
 */
export function elapsedSpans(range: ResolvedRange, type: ColumnType, clock: Clock): ElapsedSpans {
  const timeline = Timeline.of(type, clock);
  const { start, end } = spanFor(type, range, clock.timeZone);
  const { count, unit } =
    type === 'date' && isPartOfDay(range.unit)
      ? { count: (end - start) / DAY, unit: 'day' as const }
      : range;
  const previousStart = timeline.step(start, -count, unit);
  const spans = (currentEnd: number, previousEnd: number, movesAt: number): ElapsedSpans => ({
    current: { start, end: currentEnd },
    previous: { start: previousStart, end: previousEnd },
    movesAt,
  });
  if (clock.now >= range.end) return spans(end, start, Infinity);
  if (clock.now < range.start) return spans(start, previousStart, range.start);

  const local = new Timeline(clock);
  const tick = type === 'date' ? DAY : MINUTE;
  const now = floorTo(type === 'date' ? local.zone.toWall(clock.now) : clock.now, tick);
  const then = timeline.shift(now, -count, unit);
  // On 30 March all of February has elapsed, whatever the time of day.
  const cutShort = timeline.startsBetween(timeline.shift(then, count, unit), now, 'day') > 0;
  const previousEnd = cutShort ? timeline.end(then, 'day') : then + tick;
  const movesAt = local.end(clock.now, type === 'date' ? 'day' : 'minute');
  return spans(now + tick, Math.min(previousEnd, start), Math.min(movesAt, range.end));
}
