import type { Calendar } from './calendar.ts';
import type { Span } from './period.ts';
import { DAY, Zone } from './zone.ts';

const MONDAY_TO_FRIDAY = [1, 2, 3, 4, 5];
/** Day 0 was a Thursday, three days into its week. */
const EPOCH_DAYS_INTO_WEEK = 3;
/** More days than lie between any two dates. */
const MAX_STEPS = 4_000_000;

/** Reading the holidays costs more than counting does, and callers count many times over. */
const holidayNumbers = new WeakMap<string[], number[]>();

function dayNumbersOf(holidays: string[]): number[] {
  const days = holidayNumbers.get(holidays) ?? [
    ...new Set(holidays.map((date) => Date.parse(date) / DAY)),
  ];
  holidayNumbers.set(holidays, days);
  return days;
}

/**
 * Gives a function that counts the working days before a day, both counted from 1 January 1970.
 * The difference of two counts is the number of working days from one day up to the other.
 */
export function workingDayCounter({
  workingDays = MONDAY_TO_FRIDAY,
  holidays = [],
}: Calendar): (day: number) => number {
  const weekdaysBefore = (day: number): number => {
    const weeks = Math.floor((day + EPOCH_DAYS_INTO_WEEK) / 7);
    const daysIntoWeek = day + EPOCH_DAYS_INTO_WEEK - weeks * 7;
    let count = weeks * workingDays.length;
    for (const weekday of workingDays) if (weekday <= daysIntoWeek) count++;
    return count;
  };
  const daysOff = dayNumbersOf(holidays)
    .filter((day) => weekdaysBefore(day + 1) > weekdaysBefore(day))
    .sort((a, b) => a - b);

  return (day) => {
    let [low, high] = [0, daysOff.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (daysOff[middle]! < day) low = middle + 1;
      else high = middle;
    }
    return weekdaysBefore(day) - low;
  };
}

/** The day that lies `count` working days after another, given a `workingDayCounter`. */
export function stepWorkingDays(
  day: number,
  count: number,
  before: (day: number) => number,
): number {
  if (count === 0) return day;
  if (Math.abs(count) > MAX_STEPS) return NaN;
  const wanted = count > 0 ? before(day + 1) + count : before(day) + count + 1;
  let reach = Math.abs(count);
  while (before(day - reach) >= wanted || before(day + reach + 1) < wanted) reach *= 2;

  let [low, high] = [day - reach, day + reach];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (before(middle + 1) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The working days in a span of instants. A part of a day counts as its fraction of that day. */
export function workingDaysIn({ start, end }: Span, calendar: Calendar): number {
  if (end <= start) return 0;
  const zone = Zone.named(calendar.timeZone);
  const before = workingDayCounter(calendar);
  const workedBy = (time: number): [days: number, fraction: number] => {
    const day = Math.floor(zone.toWall(time) / DAY);
    const [begins, ends] = [zone.toInstant(day * DAY), zone.toInstant((day + 1) * DAY)];
    return [before(day), ((before(day + 1) - before(day)) * (time - begins)) / (ends - begins)];
  };
  const [from, to] = [workedBy(start), workedBy(end)];
  return to[0] - from[0] + (to[1] - from[1]);
}
