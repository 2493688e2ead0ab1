// Loops over every row. Each does one thing and calls nothing, which makes it several times faster.
// Those that keep rows write each and count it only if it passes, since a branch would be mispredicted.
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
  for (let index = 0; index < slots.length; index++) {
    const value = values[places[index]!]!;
    kept[count] = slots[index]!;
    count += +(value >= low) & +(value <= high) & +(value !== except);
  }
  return count === slots.length ? slots : kept.subarray(0, count);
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
  for (let index = 0; index < numbers.length; index++) {
    // Half a step more, so that rounding cannot reach the digit before.
    const digit = ((values[places[index]!]! - least) * scale + 1.5) | 0;
    numbers[index] = base === 0 ? digit : Math.imul(numbers[index]!, base) + digit;
  }
}

/** Counts the rows that have each number, and notes one of them. */
export function tally(
  numbers: Uint32Array,
  slots: Slots,
  counts: Uint32Array,
  samples: Slots,
): void {
  for (let index = 0; index < numbers.length; index++) {
    const number = numbers[index]!;
    counts[number]!++;
    samples[number] = slots[index]!;
  }
}

/** Replaces each number with the table's entry for it. */
export function translate(numbers: Uint32Array, table: Uint32Array): void {
  for (let index = 0; index < numbers.length; index++) numbers[index] = table[numbers[index]!]!;
}

/** Infinity and its opposite if all are blank. */
export function extentOf(values: Values, slots: Slots): [least: number, greatest: number] {
  // Held in variables, the two would be boxed on every turn.
  const extent = Float64Array.of(Infinity, -Infinity);
  for (let index = 0; index < slots.length; index++) {
    const value = values[slots[index]!]!;
    if (value < extent[0]!) extent[0] = value;
    if (value > extent[1]!) extent[1] = value;
  }
  return [extent[0]!, extent[1]!];
}

export function hasFraction(values: Values, slots: Slots): boolean {
  for (let index = 0; index < slots.length; index++) {
    const value = values[slots[index]!]!;
    if (Math.floor(value) < value) return true;
  }
  return false;
}
