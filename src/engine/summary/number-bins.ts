import { divide, movePoint, multiply } from '../../model/decimal.ts';
import { MAX_MARKS } from '../../model/result.ts';
import { keep, type Slots, wholeNumbers } from '../arrays.ts';
import { extentOf } from '../passes.ts';
import type { Vector } from '../store/vector.ts';
import type { Divider } from './divider.ts';

const READABLE_BINS = 24;
const ROUND_FACTORS = [1, 2, 5];
/** A bin's number stays exact, and apart from its neighbours', up to here. */
const FARTHEST_BIN = 1e15;

function binOf(value: number, width: number): number {
  return Math.floor(divide(value, width)) + 0;
}

/** Divides a column of numbers into bins of a width that suits their extent. A key is a bin's number. */
export class NumberBins implements Divider {
  readonly division: { bin: number };
  readonly reduced: boolean;
  readonly #vector: Vector;
  readonly #asked: number | 'auto';
  readonly #most: number;
  /** Holds every row's number. Once an outermost row has left, it may be wider than they need. */
  #extent: [least: number, greatest: number] = [Infinity, -Infinity];
  #extentIsLoose = false;
  /** With none of these, a bin narrower than 1 would only make gaps. */
  #fractions = 0;

  constructor(vector: Vector, asked: number | 'auto', slots: Slots, most = MAX_MARKS) {
    this.#vector = vector;
    this.#asked = asked;
    this.#most = asked === 'auto' ? Math.min(most, READABLE_BINS) : most;
    this.add(slots);
    this.division = { bin: this.#widthFor(...this.#extent) };
    this.reduced = asked !== 'auto' && this.division.bin !== asked;
  }

  keyOf(value: number): number {
    return binOf(value, this.division.bin);
  }

  cellOf(key: number): number {
    return multiply(key, this.division.bin);
  }

  add(slots: Slots): void {
    const [least, greatest] = this.#extentOf(slots);
    this.#extent = [Math.min(this.#extent[0], least), Math.max(this.#extent[1], greatest)];
    this.#fractions += this.#countFractions(slots);
  }

  remove(slots: Slots): void {
    this.#extentIsLoose ||= slots.some((slot) => this.#extent.includes(this.#vector.at(slot)));
    this.#fractions -= this.#countFractions(slots);
  }

  stillSuits(first: number, last: number, rows: () => Slots): boolean {
    const { bin } = this.division;
    const suits = (least: number, greatest: number): boolean =>
      this.#widthFor(least, greatest) === bin;
    // The true extent lies between these two, so the rows need a scan only if they disagree.
    const isSure =
      !this.#extentIsLoose ||
      (first + 1 < last &&
        suits(...this.#extent) &&
        suits(this.cellOf(first + 1), this.cellOf(last)));
    if (!isSure) {
      this.#extent = this.#extentOf(rows());
      this.#extentIsLoose = false;
    }
    return suits(...this.#extent);
  }

  unbrokenRun(first: number, last: number): number[] {
    return wholeNumbers(first, last);
  }

  #extentOf(slots: Slots): [number, number] {
    return extentOf(this.#vector.values, this.#vector.placesOf(slots));
  }

  #countFractions(slots: Slots): number {
    return keep(slots, (slot) => Math.abs(this.#vector.at(slot) % 1) > 0).length;
  }

  /** The narrowest that makes few enough bins, of 1, 2, 5, 10, 20… times the narrowest allowed. */
  #widthFor(least: number, greatest: number): number {
    const narrowest = this.#asked === 'auto' ? this.#finestFor(greatest - least) : this.#asked;
    if (least > greatest) return narrowest;
    for (let step = 0; ; step++) {
      const width = movePoint(multiply(narrowest, ROUND_FACTORS[step % 3]!), Math.floor(step / 3));
      const [first, last] = [binOf(least, width), binOf(greatest, width)];
      if (last - first < this.#most && Math.max(-first, last) < FARTHEST_BIN) return width;
    }
  }

  #finestFor(length: number): number {
    if (this.#fractions === 0 || !(length > 0)) return 1;
    return movePoint(1, Math.min(Math.max(Math.floor(Math.log10(length)) - 3, -300), 0));
  }
}
