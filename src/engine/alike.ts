// Texts, days, booleans and small whole numbers repeat. Whatever follows from such cells is worked
// out once for all the rows that are alike in them.
import type { Slots } from './arrays.ts';
import { appendDigits, extentOf, hasFraction, keepMarked, translate } from './passes.ts';
import type { Vector } from './store/vector.ts';

/** Fewer rows than this are quicker taken one by one. */
const FEWEST_ROWS = 16;

/** Numbers a column's cells: one digit for a blank, and one for each step from `least`. */
interface Digits {
  vector: Vector;
  least: number;
  /** Infinity if they cannot be numbered. */
  base: number;
}

function digitsOf(column: Vector, slots: Slots): Digits {
  const vector = column.key ?? column;
  const { type, dictionary, values, step } = vector;
  if (dictionary) return { vector, least: 0, base: dictionary.end + 1 };
  if (type === 'boolean') return { vector, least: 0, base: 3 };
  if (type === 'datetime' || (type === 'number' && hasFraction(values, slots)))
    return { vector, least: 0, base: Infinity };
  const [least, greatest] = extentOf(values, slots);
  return { vector, least, base: least > greatest ? 1 : Math.round((greatest - least) / step) + 2 };
}

function combinationsOf(digits: Digits[]): number {
  return digits.reduce((product, { base }) => product * base, 1);
}

/** Numbers the cells of some rows, reading each column once. It holds until the next write. */
export class Numbering {
  readonly #slots: Slots;
  readonly #known = new Map<Vector, Digits>();

  constructor(slots: Slots) {
    this.#slots = slots;
  }

  digitsOf(vector: Vector): Digits {
    const digits = this.#known.get(vector) ?? digitsOf(vector, this.#slots);
    this.#known.set(vector, digits);
    return digits;
  }

  /** The most ways in which the rows can differ in these columns, or Infinity if it is hard to tell. */
  mostKinds(vectors: Vector[]): number {
    return combinationsOf(vectors.map((vector) => this.digitsOf(vector)));
  }
}

/**
 * A whole number for each row. `numberFor` must rest on these columns alone: it is given one row in
 * place of all that are alike, and `repeat` is then told how many others have that number.
 */
export function mapAlike(
  slots: Slots,
  vectors: Vector[],
  numberFor: (slot: number) => number,
  repeat?: (number: number, others: number) => void,
  numbering?: Numbering,
): Uint32Array {
  const numbers = new Uint32Array(slots.length);
  if (vectors.length === 0 && slots.length > 0) {
    const number = numberFor(slots[0]!);
    repeat?.(number, slots.length - 1);
    return number === 0 ? numbers : numbers.fill(number);
  }
  const digits =
    slots.length >= FEWEST_ROWS &&
    vectors.map((it) => numbering?.digitsOf(it) ?? digitsOf(it, slots));
  const end = digits ? combinationsOf(digits) : Infinity;
  if (!digits || end > slots.length) {
    for (let index = 0; index < slots.length; index++) numbers[index] = numberFor(slots[index]!);
    return numbers;
  }

  for (const [place, { vector, least, base }] of digits.entries()) {
    appendDigits(numbers, vector.values, slots, least, vector.step, place === 0 ? 0 : base);
  }
  const [table, counts] = [new Uint32Array(end), new Uint32Array(end)];
  for (let index = 0; (index = translate(numbers, index, table, counts)) < slots.length; index++) {
    numbers[index] = table[numbers[index]!] = numberFor(slots[index]!);
  }
  for (let kind = 0; repeat && kind < end; kind++) {
    if (counts[kind]! > 1) repeat(table[kind]!, counts[kind]! - 1);
  }
  return numbers;
}

/** The rows that pass a test which rests on one column alone. */
export function keepAlike(slots: Slots, vector: Vector, test: (slot: number) => boolean): Slots {
  return keepMarked(
    slots,
    mapAlike(slots, [vector], (slot) => Number(test(slot))),
  );
}
