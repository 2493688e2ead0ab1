import { floorTo } from './timeline.ts';
import { DAY, HOUR } from './zone.ts';

/** Ways to gather times that recur: all Mondays, or every day from 9 to 10. */
export const CYCLES = ['weekday', 'hour-of-day', 'month-of-year'] as const;
export type Cycle = (typeof CYCLES)[number];

export const CYCLE_PLACES: Record<Cycle, { first: number; count: number }> = {
  weekday: { first: 1, count: 7 },
  'hour-of-day': { first: 0, count: 24 },
  'month-of-year': { first: 1, count: 12 },
};

export function placesOf(cycle: Cycle): number[] {
  const { first, count } = CYCLE_PLACES[cycle];
  return Array.from({ length: count }, (_, step) => first + step);
}

export function isCycle(step: string): step is Cycle {
  return step in CYCLE_PLACES;
}

/** Of a time on the wall: its ISO weekday, its hour from 0, or its month from 1. */
export function placeInCycle(wall: number, cycle: Cycle): number {
  if (cycle === 'hour-of-day') return Math.floor((wall - floorTo(wall, DAY)) / HOUR);
  const date = new Date(wall);
  return cycle === 'weekday' ? date.getUTCDay() || 7 : date.getUTCMonth() + 1;
}
