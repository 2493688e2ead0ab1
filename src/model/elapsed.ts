import type { Clock, TimeUnit } from './calendar.ts';
import type { ColumnType } from './column.ts';
import { spanFor, type ResolvedRange, type Span } from './period.ts';
import type { Baseline } from './query.ts';
import { floorTo, isPartOfDay, Timeline } from './timeline.ts';
import { DAY, MINUTE } from './zone.ts';

export interface ElapsedSpans {
  current: Span;
  previous: Span;
  /** When more will have elapsed. */
  movesAt: number;
  /** Whether the range is so long that the earlier one would reach into it. */
  overlaps: boolean;
  /** The earlier time that stands for one in the range. Undefined on a day that its month lacks. */
  counterpartOf: (time: number) => number | undefined;
}

type Length = Pick<ResolvedRange, 'count' | 'unit'>;

function isMonths(unit: TimeUnit): boolean {
  return unit === 'month' || unit === 'quarter' || unit === 'year';
}

function distanceTo(baseline: Baseline, range: Length): Length {
  if (baseline === 'period') return range;
  // Weeks stand against whole weeks, so that each day meets its weekday.
  if (baseline === 'year' && range.unit === 'week') return { count: 52, unit: 'week' };
  return { count: 1, unit: baseline };
}

/**
 * A range and an earlier one, both cut after the present minute (or day, for a `date`), as
 * values of a column. A range that is over stands against the whole of the earlier one.
 */
export function elapsedSpans(
  range: ResolvedRange,
  type: ColumnType,
  clock: Clock,
  baseline: Baseline = 'period',
): ElapsedSpans {
  const timeline = Timeline.of(type, clock);
  const { start, end } = spanFor(type, range, clock.timeZone);
  const length: Length =
    type === 'date' && isPartOfDay(range.unit)
      ? { count: (end - start) / DAY, unit: 'day' }
      : range;
  const { count, unit } = distanceTo(baseline, length);
  const shiftBack = (time: number): number => timeline.shift(time, -count, unit);
  const previousStart =
    baseline === 'period' ? timeline.step(start, -count, unit) : dayAlignedStart();

  /** A day begins at one o'clock where clocks skip midnight. */
  function dayAlignedStart(): number {
    return isPartOfDay(length.unit) ? shiftBack(start) : timeline.floor(shiftBack(start), 'day');
  }

  function counterpartOf(time: number): number | undefined {
    // Minutes and hours keep their length when clocks change.
    if (isPartOfDay(length.unit)) return previousStart + (time - start);
    const then = shiftBack(time);
    const isLacking = timeline.startsBetween(timeline.shift(then, count, unit), time, 'day') > 0;
    // A range that begins on 29 February stands against one that begins on the 28th.
    return isLacking && timeline.floor(time, 'day') > start ? undefined : then;
  }

  function wholePreviousEnd(): number {
    if (baseline === 'period') return start;
    if (isPartOfDay(length.unit)) return previousStart + (end - start);
    return timeline.end(shiftBack(end - 1), isMonths(length.unit) ? 'month' : 'day');
  }

  const wholeEnd = wholePreviousEnd();
  const spans = (currentEnd: number, previousEnd: number, movesAt: number): ElapsedSpans => ({
    current: { start, end: currentEnd },
    previous: { start: previousStart, end: Math.min(previousEnd, wholeEnd) },
    movesAt,
    overlaps: wholeEnd > start,
    counterpartOf,
  });
  if (clock.now >= range.end) return spans(end, wholeEnd, Infinity);
  if (clock.now < range.start) return spans(start, previousStart, range.start);

  const local = new Timeline(clock);
  const tick = type === 'date' ? DAY : MINUTE;
  const now = floorTo(type === 'date' ? local.zone.toWall(clock.now) : clock.now, tick);
  const then = counterpartOf(now);
  // On 30 March all of February has elapsed, whatever the time of day.
  const previousEnd = then === undefined ? timeline.end(shiftBack(now), 'day') : then + tick;
  const movesAt = local.end(clock.now, type === 'date' ? 'day' : 'minute');
  return spans(now + tick, previousEnd, Math.min(movesAt, range.end));
}
