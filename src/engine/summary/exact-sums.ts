import { withRoom } from '../arrays.ts';
import type { Vector } from '../store/vector.ts';
import type { Batch } from './aggregates.ts';

/** Values past this are summed apart and scaled down, so that no step overflows. */
const HUGE = 2 ** 960;
const HUGE_SCALE = 2 ** 64;

/** What rounding took from `a + b` when it gave `sum`. */
function roundingError(a: number, b: number, sum: number): number {
  const part = sum - a;
  return a - (sum - part) + (b - part);
}

/** Adds a value to a number held exactly as several floats, smallest first. */
function addExactly(parts: number[], value: number): number[] {
  const result: number[] = [];
  let carry = value;
  for (const part of parts) {
    const sum = carry + part;
    const error = roundingError(carry, part, sum);
    if (error !== 0) result.push(error);
    carry = sum;
  }
  return carry === 0 ? result : [...result, carry];
}

function total(parts: number[]): number {
  return parts.reduce((sum, part) => sum + part, 0);
}

/**
 * One sum per group, with no rounding until it is read, so that taking a value out undoes putting
 * it in however long ago that was. Two floats hold nearly any real sum; the rest spills to a list.
 */
export class ExactSums {
  #high = new Float64Array(0);
  #low = new Float64Array(0);
  readonly #spilled = new Map<number, number[]>();
  readonly #huge = new Map<number, number[]>();

  reserve(groupCount: number): void {
    this.#high = withRoom(this.#high, groupCount);
    this.#low = withRoom(this.#low, groupCount);
  }

  /** Adds each row's value to its group, or takes it out, and counts those that are not blank. */
  update({ slots, groups, sign }: Batch, values: Vector['values'], counts: Uint32Array): void {
    const highs = this.#high;
    const lows = this.#low;
    for (let index = 0; index < slots.length; index++) {
      const value = sign * values[slots[index]!]!;
      if (Number.isNaN(value)) continue;
      const group = groups[index]!;
      counts[group]! += sign;
      if (Math.abs(value) > HUGE) {
        spill(this.#huge, group, value / HUGE_SCALE);
        continue;
      }
      const high = highs[group]!;
      const error = roundingError(high, value, (highs[group] = high + value));
      const low = lows[group]!;
      const rest = roundingError(low, error, (lows[group] = low + error));
      if (rest !== 0) spill(this.#spilled, group, rest);
    }
  }

  get(group: number): number {
    const high = this.#high[group]!;
    const low = this.#low[group]!;
    if (this.#spilled.size + this.#huge.size === 0) return high + low;
    const spilled = this.#spilled.get(group);
    const huge = this.#huge.get(group);
    const sum = spilled ? total(addExactly(addExactly(spilled, low), high)) : high + low;
    return huge ? total(huge) * HUGE_SCALE + sum : sum;
  }
}

function spill(lists: Map<number, number[]>, group: number, value: number): void {
  const parts = addExactly(lists.get(group) ?? [], value);
  if (parts.length > 0) lists.set(group, parts);
  else lists.delete(group);
}
