import type { Calendar, Clock, TimeUnit } from './calendar.ts';
import type { ColumnType } from './column.ts';
import type { DateRange } from './filter.ts';
import { floorTo, Timeline } from './timeline.ts';
import { DAY, Zone } from './zone.ts';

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

const FISCAL_MONTHS = { quarter: 3, year: 12 };

/** The fiscal quarter or year that holds a time. */
export function fiscalPeriodAt(
  time: number,
  unit: keyof typeof FISCAL_MONTHS,
  calendar: Calendar,
): Span {
  const timeline = new Timeline(calendar);
  const months = FISCAL_MONTHS[unit];
  const month = new Date(timeline.zone.toWall(time)).getUTCMonth() + 1;
  const monthsIn = (month - (calendar.fiscalYearStart ?? 1) + 12) % months;
  return {
    start: timeline.step(time, -monthsIn, 'month'),
    end: timeline.step(time, months - monthsIn, 'month'),
  };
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

  if (range.kind === 'this-fiscal' || range.kind === 'previous-fiscal') {
    const present = fiscalPeriodAt(clock.now, range.unit, clock);
    const span =
      range.kind === 'this-fiscal' ? present : fiscalPeriodAt(present.start - 1, range.unit, clock);
    return { ...span, count: FISCAL_MONTHS[range.unit], unit: 'month', movesAt: present.end };
  }

  const { unit } = range;
  const movesAt = timeline.end(clock.now, unit);
  if (range.kind === 'previous') {
    const end = timeline.floor(clock.now, unit);
    return { start: timeline.floor(end - 1, unit), end, count: 1, unit, movesAt };
  }
  if (range.kind === 'next') {
    const { count } = range;
    const end = timeline.step(clock.now, count, unit);
    return { start: timeline.floor(clock.now, unit), end, count, unit, movesAt };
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
