import { add, nearestWhole, scaleFor } from '../../model/decimal.ts';
import { withRoom } from '../arrays.ts';
import type { Vector } from '../store/vector.ts';
import type { Batch } from './aggregates.ts';

/** Values past this are summed apart and scaled down, so that no step overflows. */
const HUGE = 2 ** 960;
const HUGE_SCALE = 2 ** 64;

const BILLION = 1e9;
/** Past this, a count of billionths is carried before more is merged into it, to stay an exact integer. */
const MAX_BILLIONTHS = 8e15;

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
 * it in however long ago that was. No float is quite 0.1, so a value of up to nine decimals is
 * counted in billionths. Other values, and the whole units carried out of those counts, are summed
 * in binary: two floats hold nearly any real sum, and the rest spills to a list.
 */
export class ExactSums {
  #billionths = new Float64Array(0);
  #high = new Float64Array(0);
  #low = new Float64Array(0);
  readonly #spilled = new Map<number, number[]>();
  readonly #huge = new Map<number, number[]>();

  reserve(groupCount: number): void {
    this.#billionths = withRoom(this.#billionths, groupCount);
    this.#high = withRoom(this.#high, groupCount);
    this.#low = withRoom(this.#low, groupCount);
  }

  /** Adds each row's value to its group, or takes it out, and counts those that are blank. */
  update(batch: Batch, values: Vector['values'], blanks: Uint32Array): void {
    const { slots, groups, sign } = batch;
    const sums = this.#billionths;
    for (let index = 0; (index = addShort(batch, index, values, sums)) < slots.length; index++) {
      const group = groups[index]!;
      const value = values[slots[index]!]!;
      if (Number.isNaN(value)) blanks[group]! += sign;
      else this.#addLong(group, sign * value);
    }
  }

  /** Adds one of another's groups to one of these. */
  merge(group: number, other: ExactSums, part: number): void {
    other.#carry(part);
    if (Math.abs(this.#billionths[group]!) > MAX_BILLIONTHS) this.#carry(group);
    this.#billionths[group]! += other.#billionths[part]!;
    this.#addBinary(group, other.#high[part]!);
    this.#addBinary(group, other.#low[part]!);
    if (other.#spilled.size + other.#huge.size === 0) return;
    for (const value of other.#spilled.get(part) ?? []) this.#addBinary(group, value);
    for (const value of other.#huge.get(part) ?? []) spill(this.#huge, group, value);
  }

  get(group: number): number {
    // Carrying leaves the same two parts for one sum, whichever way it was reached.
    this.#carry(group);
    return add(this.#binarySum(group), this.#billionths[group]! / BILLION);
  }

  #addLong(group: number, value: number): void {
    this.#carry(group);
    const scale = Math.min(scaleFor(Math.abs(value)), BILLION);
    const units = nearestWhole(value * scale);
    if (units / scale !== value) return this.#addBinary(group, value);
    const whole = Math.trunc(value);
    this.#addBinary(group, whole);
    this.#billionths[group]! += (units - whole * scale) * (BILLION / scale);
  }

  #carry(group: number): void {
    const whole = Math.floor(this.#billionths[group]! / BILLION);
    if (whole === 0) return;
    this.#billionths[group]! -= whole * BILLION;
    this.#addBinary(group, whole);
  }

  #addBinary(group: number, value: number): void {
    if (Math.abs(value) > HUGE) return spill(this.#huge, group, value / HUGE_SCALE);
    const high = this.#high[group]!;
    const error = roundingError(high, value, (this.#high[group] = high + value));
    const low = this.#low[group]!;
    const rest = roundingError(low, error, (this.#low[group] = low + error));
    if (rest !== 0) spill(this.#spilled, group, rest);
  }

  #binarySum(group: number): number {
    const high = this.#high[group]!;
    const low = this.#low[group]!;
    if (this.#spilled.size + this.#huge.size === 0) return high + low;
    const spilled = this.#spilled.get(group);
    const huge = this.#huge.get(group);
    const sum = spilled ? total(addExactly(addExactly(spilled, low), high)) : high + low;
    return huge ? total(huge) * HUGE_SCALE + sum : sum;
  }
}

/**
 * Adds from `start` for as long as values are short and sums have room, and says where it stopped.
 * Its limits are written out, since a bundle's constants are variables that it would read for each row.
 */
function addShort(
  { slots, groups, sign }: Batch,
  start: number,
  values: Vector['values'],
  sums: Float64Array,
): number {
  let index = start;
  for (; index < slots.length; index++) {
    const value = values[slots[index]!]!;
    const group = groups[index]!;
    const sum = sums[group]!;
    const billionths = Math.floor(value * 1e9 + 0.5);
    // Below a million a float holds all of nine decimals, and 8e15 + 1e15 is still an exact integer.
    if (!(billionths / 1e9 === value && Math.abs(value) < 1e6 && Math.abs(sum) <= 8e15)) break;
    sums[group] = sum + sign * billionths;
  }
  return index;
}

function spill(lists: Map<number, number[]>, group: number, value: number): void {
  const parts = addExactly(lists.get(group) ?? [], value);
  if (parts.length > 0) lists.set(group, parts);
  else lists.delete(group);
}
