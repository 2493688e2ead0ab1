import type { FormulaUnit, ValueType } from '../../model/formula/expression.ts';
import { floorTo, isPartOfDay, Timeline } from '../../model/timeline.ts';
import { stepWorkingDays, workingDayCounter } from '../../model/working-days.ts';
import { DAY, HOUR, MINUTE } from '../../model/zone.ts';
import type { Scope } from '../scope.ts';
import { strict, strictly, type Call, type Implementation } from './evaluator.ts';

const SECOND = 1000;
const FIXED_LENGTHS = { second: SECOND, minute: MINUTE, hour: HOUR };

function isFixed(unit: FormulaUnit): unit is keyof typeof FIXED_LENGTHS {
  return unit === 'second' || isPartOfDay(unit);
}

/** The timeline of a call's first argument. */
function timelineOf({ types, scope }: Call): Timeline {
  return Timeline.of(types[0] === 'date' ? 'date' : 'datetime', scope.clock);
}

/** Today or this minute. Whatever is being computed lasts only until that changes. */
function present(type: ValueType | undefined, scope: Scope): number {
  const { now } = scope.clock;
  const timeline = new Timeline(scope.clock);
  scope.endBy(timeline.end(now, type === 'date' ? 'day' : 'minute'));
  return type === 'date' ? floorTo(timeline.zone.toWall(now), DAY) : floorTo(now, MINUTE);
}

function wholeUnits(timeline: Timeline, start: number, end: number, unit: FormulaUnit): number {
  if (isFixed(unit)) return Math.trunc((end - start) / FIXED_LENGTHS[unit]);
  if (end < start) return -wholeUnits(timeline, end, start, unit);
  const count = timeline.startsBetween(start, end, unit);
  return count > 0 && timeline.shift(start, count, unit) > end ? count - 1 : count;
}

function part(read: (wall: Date) => number): Implementation {
  return (call) => {
    const { zone } = timelineOf(call);
    return strictly(call.args, (time: number) => read(new Date(zone.toWall(time))));
  };
}

/** Gives the calendar day of a time, counted from 1 January 1970. */
function dayReader(call: Call): (time: number) => number {
  const { zone } = timelineOf(call);
  return (time) => Math.floor(zone.toWall(time) / DAY);
}

/** Gives an implementation the timeline of its first argument. */
function onTimeline<Args extends (number | FormulaUnit)[]>(
  create: (timeline: Timeline) => (...values: Args) => number,
): Implementation {
  return (call) => strictly(call.args, create(timelineOf(call)));
}

/** `+` and `-` on times, which count in days on the wall clock. */
export const DAY_ARITHMETIC = {
  add: (sign: 1 | -1): Implementation =>
    onTimeline(({ zone }) => (time: number, days: number) => {
      if (days === 0) return time;
      return zone.toInstant(Math.round(zone.toWall(time) + sign * days * DAY));
    }),
  between: onTimeline(
    ({ zone }) =>
      (end: number, start: number) =>
        (zone.toWall(end) - zone.toWall(start)) / DAY,
  ),
};

export const TIMES = {
  TODAY: ({ scope }) => {
    const today = present('date', scope);
    return () => today;
  },
  NOW: ({ scope }) => {
    const now = present('datetime', scope);
    return () => now;
  },
  AGE: (call) => {
    const timeline = timelineOf(call);
    const now = present(call.types[0], call.scope);
    // The clock is read by the minute, so a row from this minute must not be younger than zero.
    return strictly(call.args, (time: number, unit: FormulaUnit = 'second') =>
      wholeUnits(timeline, floorTo(time, MINUTE), now, unit),
    );
  },
  DATE: strict((year: number, month: number, day: number) =>
    new Date(0).setUTCFullYear(year, month - 1, day),
  ),
  DATEVALUE: onTimeline((timeline) => (time: number) => timeline.zone.toWall(time)),
  DATEADD: onTimeline((timeline) => (time: number, count: number, unit: FormulaUnit) => {
    const whole = Math.trunc(count);
    return isFixed(unit) ? time + whole * FIXED_LENGTHS[unit] : timeline.shift(time, whole, unit);
  }),
  DATEDIFF: onTimeline((timeline) => (start: number, end: number, unit: FormulaUnit) => {
    return wholeUnits(timeline, start, end, unit);
  }),
  NETWORKDAYS: (call) => {
    const [dayOf, before] = [dayReader(call), workingDayCounter(call.scope.clock)];
    return strictly(call.args, (start: number, end: number) => {
      const [first, last] = [dayOf(start), dayOf(end)];
      return first <= last ? before(last + 1) - before(first) : before(last) - before(first + 1);
    });
  },
  WORKDAY: (call) => {
    const [dayOf, before] = [dayReader(call), workingDayCounter(call.scope.clock)];
    return strictly(
      call.args,
      (start: number, days: number) =>
        stepWorkingDays(dayOf(start), Math.trunc(days), before) * DAY,
    );
  },
  STARTOF: onTimeline((timeline) => (time: number, unit: FormulaUnit) => {
    return unit === 'second' ? floorTo(time, SECOND) : timeline.floor(time, unit);
  }),
  YEAR: part((wall) => wall.getUTCFullYear()),
  QUARTER: part((wall) => Math.floor(wall.getUTCMonth() / 3) + 1),
  MONTH: part((wall) => wall.getUTCMonth() + 1),
  DAY: part((wall) => wall.getUTCDate()),
  WEEKDAY: part((wall) => wall.getUTCDay() || 7),
  HOUR: part((wall) => wall.getUTCHours()),
  MINUTE: part((wall) => wall.getUTCMinutes()),
} satisfies Record<string, Implementation>;
