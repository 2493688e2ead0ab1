// Loops over every row. Each does one thing and calls nothing per row, which is several times faster.
// Those that keep rows do not branch on whether one passes, since that would be mispredicted.
import type { Slots } from './arrays.ts';
import type { Vector } from './store/vector.ts';

type Values = Vector['values'];

/** The rows whose value, which is at the same index of `places`, is from `low` to `high` but not `except`. */
export function keepBetween(
  slots: Slots,
  values: Values,
  places: Uint32Array,
  low: number,
  high: number,
  except: number,
): Slots {
  const kept = new Uint32Array(slots.length);
  let count = 0;
  for (let start = 0; start < slots.length; start += 32) {
    let bits = bitsBetween(values, places, start, low, high, except);
    for (; bits !== 0; bits &= bits - 1) {
      kept[count++] = slots[start + 31 - Math.clz32(bits & -bits)]!;
    }
  }
  return count === slots.length ? slots : kept.subarray(0, count);
}

/** A bit for each of 32 rows, the lowest first. Writing nothing lets the processor read ahead. */
function bitsBetween(
  values: Values,
  places: Uint32Array,
  start: number,
  low: number,
  high: number,
  except: number,
): number {
  const end = Math.min(start + 32, places.length);
  let bits = 0;
  for (let index = start; index < end; index++) {
    const value = values[places[index]!]!;
    bits |= (+(value >= low) & +(value <= high) & +(value !== except)) << (index - start);
  }
  return bits;
}

/** The rows that have a 1 at their index of `marks`, where all others have a 0. */
export function keepMarked(slots: Slots, marks: Uint32Array): Slots {
  const kept = new Uint32Array(slots.length);
  let count = 0;
  for (let index = 0; index < slots.length; index++) {
    kept[count] = slots[index]!;
    count += marks[index]!;
  }
  return kept.subarray(0, count);
}

/** `slots` less `part`, which holds some of them in the same order. */
export function without(slots: Slots, part: Slots): Slots {
  if (part.length === 0) return slots;
  const kept = new Uint32Array(slots.length);
  let index = 0;
  for (let next = 0; next < part.length; index++) {
    kept[index - next] = slots[index]!;
    next += +(slots[index] === part[next]);
  }
  kept.set(slots.subarray(index), index - part.length);
  return kept.subarray(0, slots.length - part.length);
}

/** For each row the table's entry: the first for a blank, and then one for each code. */
export function gather(table: Int32Array, codes: Values, slots: Slots): Int32Array {
  const gathered = new Int32Array(slots.length);
  for (let index = 0; index < slots.length; index++) {
    gathered[index] = table[(codes[slots[index]!]! + 1) | 0]!;
  }
  return gathered;
}

/**
 * Gives each row's number one more digit, below `base`: 0 for a blank, 1 for `least`, and so on by
 * steps. The first digit takes a base of 0, since reading fresh memory before writing it faults twice.
 */
export function appendDigits(
  numbers: Uint32Array,
  values: Values,
  places: Uint32Array,
  least: number,
  step: number,
  base: number,
): void {
  const scale = 1 / step;
  const shift = -least;
  for (let index = 0; index < numbers.length; index++) {
    // Half a step more, so that rounding cannot reach the digit before.
    const digit = ((values[places[index]!]! + shift) * scale + 1.5) | 0;
    numbers[index] = base === 0 ? digit : Math.imul(numbers[index]!, base) + digit;
  }
}

/**
 * From `start`, counts each row's number and replaces it with the table's entry. It stops at one
 * that had not been counted before, and so has no entry yet, and says where.
 */
export function translate(
  numbers: Uint32Array,
  start: number,
  table: Uint32Array,
  counts: Uint32Array,
): number {
  let index = start;
  for (; index < numbers.length; index++) {
    const number = numbers[index]!;
    const entry = table[number]!;
    if (counts[number]!++ === 0) break;
    numbers[index] = entry;
  }
  return index;
}

/** Infinity and its opposite if all are blank. */
export function extentOf(values: Values, slots: Slots): [least: number, greatest: number] {
  // Held in variables, the two would be boxed on every turn.
  const extent: [number, number] = [Infinity, -Infinity];
  for (let index = 0; index < slots.length; index++) {
    const value = values[slots[index]!]!;
    if (value < extent[0]) extent[0] = value;
    if (value > extent[1]) extent[1] = value;
  }
  return extent;
}

export function hasFraction(values: Values, slots: Slots): boolean {
  for (let index = 0; index < slots.length; index++) {
    const value = values[slots[index]!]!;
    if (Math.floor(value) < value) return true;
  }
  return false;
}
