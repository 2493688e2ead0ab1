import type { Slots } from '../arrays.ts';
import { NONE } from '../store/interner.ts';
import type { Vector } from '../store/vector.ts';
import { codesOfKeys, keyAt, scanFor } from './keys.ts';

const SCANS_PER_INDEX = 8;
/** Past both of these, an index is built afresh rather than added to. */
const REBUILD_ROWS = 1000;
const REBUILD_SHARE = 0.1;

/** Turns each row's code into the place of the row before it with that code, and gives each code's last. */
function chain(codes: Int32Array, end: number): Int32Array {
  const last = new Int32Array(end).fill(NONE);
  for (let index = 0; index < codes.length; index++) {
    const code = codes[index]!;
    if (code === NONE) continue;
    codes[index] = last[code]!;
    last[code] = index;
  }
  return last;
}

/**
 * Finds the rows that may have a key, so that a change in a source costs only the rows that it
 * reaches. Most sources seldom change, so it scans until an index would have cost no more.
 */
export class KeyFinder {
  readonly #vectors: Vector[];
  readonly #allSlots: () => Slots;
  #index: KeyIndex | undefined;
  #scans = 0;

  constructor(vectors: Vector[], allSlots: () => Slots) {
    this.#vectors = vectors;
    this.#allSlots = allSlots;
  }

  /** In no order, and perhaps with repeats and with slots that are no longer in use. */
  find(keys: string[], spellingsOf: (key: string) => number[] | undefined): number[] {
    this.#scans += keys.length;
    if (this.#scans <= SCANS_PER_INDEX) {
      return keys.flatMap((key) => scanFor(key, this.#vectors, spellingsOf(key)));
    }
    const index = (this.#index ??= new KeyIndex(this.#vectors, this.#allSlots()));
    return keys.flatMap((key) => index.find(key));
  }

  /** Call with rows whose key may have changed. */
  follow(slots: Slots): void {
    if (!this.#index || this.#index.add(slots)) return;
    this.#index = undefined;
    this.#scans = 0;
  }
}

/** Nothing is ever taken out: it may also name slots that had a key once. */
class KeyIndex {
  readonly #vectors: Vector[];
  readonly #slots: Slots;
  readonly #codes = new Map<string, number>();
  /** Places in `#slots`: of each code's last row, and of the row before each that has its key. */
  readonly #last: Int32Array;
  readonly #before: Int32Array;
  readonly #later = new Map<string, Set<number>>();
  #laterCount = 0;

  constructor(vectors: Vector[], slots: Slots) {
    this.#vectors = vectors;
    this.#slots = slots;
    const codes = this.#codes;
    this.#before = codesOfKeys(
      vectors,
      slots,
      (key) => codes.get(key) ?? codes.set(key, codes.size).size - 1,
    );
    this.#last = chain(this.#before, codes.size);
  }

  /** False if it has been given too many rows, and must not be used again. */
  add(slots: Slots): boolean {
    this.#laterCount += slots.length;
    if (this.#laterCount > Math.max(REBUILD_ROWS, this.#slots.length * REBUILD_SHARE)) return false;
    for (const slot of slots) {
      const key = keyAt(this.#vectors, slot);
      if (key !== undefined) this.#later.set(key, (this.#later.get(key) ?? new Set()).add(slot));
    }
    return true;
  }

  find(key: string): number[] {
    const found = [...(this.#later.get(key) ?? [])];
    const code = this.#codes.get(key);
    for (
      let at = code === undefined ? NONE : this.#last[code]!;
      at !== NONE;
      at = this.#before[at]!
    ) {
      found.push(this.#slots[at]!);
    }
    return found;
  }
}
