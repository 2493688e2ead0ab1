// Loops over every row. Each does one thing and calls nothing, which makes it several times faster.
import type { Slots } from './arrays.ts';
import type { Vector } from './store/vector.ts';

/** For each row the table's entry: the first for a blank, and then one for each step from `least`. */
export function gather(
  table: Int32Array,
  values: Vector['values'],
  slots: Slots,
  least = 0,
  step = 1,
): Int32Array {
  const gathered = new Int32Array(slots.length);
  const scale = 1 / step;
  // Half a step more, so that rounding cannot reach the entry before.
  const shift = 1.5 - least * scale;
  for (let index = 0; index < slots.length; index++) {
    gathered[index] = table[(values[slots[index]!]! * scale + shift) | 0]!;
  }
  return gathered;
}

/** How often each number below `end` is among these. Negative ones are skipped. */
export function tally(numbers: Int32Array, end: number): Int32Array {
  const counts = new Int32Array(end);
  for (let index = 0; index < numbers.length; index++) {
    const number = numbers[index]!;
    if (number >= 0) counts[number]!++;
  }
  return counts;
}

/** Infinity and its opposite if all are blank. */
export function extentOf(
  values: Vector['values'],
  slots: Slots,
): [least: number, greatest: number] {
  let least = Infinity;
  let greatest = -Infinity;
  for (let index = 0; index < slots.length; index++) {
    const value = values[slots[index]!]!;
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  return [least, greatest];
}
