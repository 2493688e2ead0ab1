import * as z from 'zod/mini';
import type { Calendar } from '../../model/calendar.ts';
import { divide, multiply, subtract } from '../../model/decimal.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Measure } from '../../model/query.ts';
import type { SummaryResult } from '../../model/result.ts';
import type { GoalVerdict, Status, Verdict } from '../../model/standing.ts';
import { workingDaysIn } from '../../model/working-days.ts';
import { targetSchema } from '../questions/target.ts';

export const directionSchema = z._default(z.enum(['higher', 'lower']), 'higher');
/** Which way is better. */
export type Direction = z.infer<typeof directionSchema>;

export const thresholdsSchema = z.object({
  direction: directionSchema,
  goodAt: z.optional(z.number()),
  badAt: z.optional(z.number()),
});
export type Thresholds = z.infer<typeof thresholdsSchema>;

export const goalSchema = z.object({
  direction: directionSchema,
  goal: z.optional(z.number()),
  /** Spreads the goal evenly over the period, instead of holding it flat. */
  pace: z._default(z.boolean(), false),
  ...targetSchema.shape,
});
export type Goal = z.infer<typeof goalSchema>;

/** Only a total builds up towards a goal. */
export function isPaced({ goal, pace }: Goal, measure: Measure): boolean {
  return pace && goal !== undefined && isAdditive(measure);
}

type Period = NonNullable<SummaryResult['period']>;

/** The share of a period that has gone by at some time. */
export function elapsedAt(
  time: number,
  { start, end }: Period,
  { workingDays }: Goal,
  calendar: Calendar,
): number {
  const until = Math.min(Math.max(time, start), end);
  const worked = workingDays ? workingDaysIn({ start, end }, calendar) : 0;
  // A weekend on its own has only the clock to go by.
  if (worked === 0) return (until - start) / (end - start);
  return workingDaysIn({ start, end: until }, calendar) / worked;
}

function reaches(value: number, mark: number, direction: Direction): boolean {
  return direction === 'higher' ? value >= mark : value <= mark;
}

/** A value on a threshold has reached it. With one threshold there is no "bad" or no "warning". */
export function judgeThresholds(
  value: number | null,
  { direction, goodAt, badAt }: Thresholds,
): Verdict | undefined {
  if (value === null || (goodAt === undefined && badAt === undefined)) return undefined;
  if (badAt !== undefined && reaches(badAt, value, direction)) {
    return { status: 'bad', label: direction === 'higher' ? 'Too low' : 'Too high' };
  }
  if (goodAt === undefined || reaches(value, goodAt, direction))
    return { status: 'good', label: 'On target' };
  return { status: 'warning', label: direction === 'higher' ? 'Below target' : 'Above target' };
}

export interface Movement {
  difference: number;
  /** Of the previous value; there is none when that was zero. */
  fraction?: number;
  status: Status;
}

export function judgeMovement(current: number, previous: number, direction: Direction): Movement {
  const difference = subtract(current, previous);
  const fraction = previous === 0 ? undefined : divide(difference, Math.abs(previous));
  if (difference === 0) return { difference, fraction: 0, status: 'neutral' };
  return { difference, fraction, status: reaches(current, previous, direction) ? 'good' : 'bad' };
}

export function judgeGoal(
  value: number,
  config: Goal,
  period: Period | undefined,
  calendar: Calendar,
): GoalVerdict | undefined {
  const { goal, direction } = config;
  if (goal === undefined) return undefined;
  const isOver = period !== undefined && period.now >= period.end;
  const elapsed =
    config.pace && period && !isOver ? elapsedAt(period.now, period, config, calendar) : 0;
  const pace =
    elapsed > 0 ? { elapsed, expected: multiply(goal, elapsed), soFar: value } : undefined;
  return judgeProgress(value, goal, direction, isOver, pace);
}

/** With a pace, `soFar` is the part of the value that is not dated in the future. */
export function judgeProgress(
  value: number,
  goal: number,
  direction: Direction,
  isOver: boolean,
  pace?: { elapsed: number; expected: number; soFar: number },
): GoalVerdict {
  const met = reaches(value, goal, direction);
  if (direction === 'higher' && met) return { status: 'good', label: 'Goal reached' };
  if (direction === 'lower' && !met) return { status: 'bad', label: 'Over the limit' };

  if (pace) {
    const { elapsed, expected, soFar } = pace;
    const figures = { elapsed, expected, projected: divide(soFar, elapsed) };
    if (reaches(soFar, expected, direction))
      return { status: 'good', label: 'On pace', pace: figures };
    return {
      status: 'warning',
      label: direction === 'higher' ? 'Behind pace' : 'Over pace',
      pace: figures,
    };
  }
  if (met) return { status: 'good', label: 'Within the limit' };
  return isOver
    ? { status: 'bad', label: 'Goal missed' }
    : { status: 'neutral', label: 'In progress' };
}
