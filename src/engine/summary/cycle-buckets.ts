import type { Calendar } from '../../model/calendar.ts';
import { CYCLE_PLACES, placeInCycle, type Cycle } from '../../model/cycle.ts';
import { Timeline } from '../../model/timeline.ts';
import type { Zone } from '../../model/zone.ts';
import { wholeNumbers } from '../arrays.ts';
import type { Vector } from '../store/vector.ts';
import type { Divider } from './divider.ts';

/** Gathers times by their weekday, hour or month. A key counts from the place that comes first. */
export class CycleBuckets implements Divider {
  readonly division: { cycle: Cycle };
  readonly reduced = false;
  readonly #zone: Zone;
  readonly #start: number;

  constructor({ type }: Vector, cycle: Cycle, calendar: Calendar) {
    this.division = { cycle };
    this.#zone = Timeline.of(type, calendar).zone;
    this.#start = cycle === 'weekday' ? calendar.weekStart : CYCLE_PLACES[cycle].first;
  }

  keyOf(time: number): number {
    const { cycle } = this.division;
    const { count } = CYCLE_PLACES[cycle];
    return (placeInCycle(this.#zone.toWall(time), cycle) - this.#start + count) % count;
  }

  cellOf(key: number): number {
    const { first, count } = CYCLE_PLACES[this.division.cycle];
    return first + ((key + this.#start - first) % count);
  }

  unbrokenRun(first: number, last: number): number[] {
    return wholeNumbers(first, last);
  }
}
