import * as z from 'zod/mini';
import { divide, multiply, subtract } from '../../model/decimal.ts';
import type { Measure } from '../../model/query.ts';
import type { SummaryResult } from '../../model/result.ts';
import { isAdditive } from '../questions/measure.ts';

export const directionSchema = z._default(z.enum(['higher', 'lower']), 'higher');
/** Which way is better. */
export type Direction = z.infer<typeof directionSchema>;

export type Status = 'good' | 'warning' | 'bad' | 'neutral';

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
});
export type Goal = z.infer<typeof goalSchema>;

/** Only a total builds up towards a goal. */
export function isPaced({ goal, pace }: Goal, measure: Measure): boolean {
  return pace && goal !== undefined && isAdditive(measure);
}

type Period = NonNullable<SummaryResult['period']>;

/** The share of a period that has gone by at some time. */
export function elapsedAt(time: number, { start, end }: Period): number {
  return Math.min(Math.max((time - start) / (end - start), 0), 1);
}

export interface Verdict {
  status: Status;
  label: string;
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

export interface GoalVerdict extends Verdict {
  /** While a paced period runs: where the value should be by now, and where it is heading. */
  pace?: { elapsed: number; expected: number; projected: number };
}

export function judgeGoal(
  value: number,
  { goal, pace, direction }: Goal,
  period: Period | undefined,
): GoalVerdict | undefined {
  if (goal === undefined) return undefined;
  const met = reaches(value, goal, direction);
  if (direction === 'higher' && met) return { status: 'good', label: 'Goal reached' };
  if (direction === 'lower' && !met) return { status: 'bad', label: 'Over the limit' };

  const elapsed = period ? elapsedAt(period.now, period) : 0;
  if (pace && elapsed > 0 && elapsed < 1) {
    const figures = {
      elapsed,
      expected: multiply(goal, elapsed),
      projected: divide(value, elapsed),
    };
    if (reaches(value, figures.expected, direction))
      return { status: 'good', label: 'On pace', pace: figures };
    return {
      status: 'warning',
      label: direction === 'higher' ? 'Behind pace' : 'Over pace',
      pace: figures,
    };
  }
  if (met) return { status: 'good', label: 'Within the limit' };
  return elapsed >= 1
    ? { status: 'bad', label: 'Goal missed' }
    : { status: 'neutral', label: 'In progress' };
}
