import { firstIndex, type Slots } from '../arrays.ts';
import { Dictionary } from '../store/dictionary.ts';
import { NONE } from '../store/interner.ts';
import type { Vector } from '../store/vector.ts';
import { codesOfKeys, keyAt } from './keys.ts';

/** Past both of these, an index is built afresh rather than added to. */
const REBUILD_ROWS = 1000;
const REBUILD_SHARE = 0.1;

/**
 * Finds the rows that have a key, so that a change in a source costs only the rows that it
 * reaches. Nothing is ever taken out: it may also name slots that had the key once.
 */
export class KeyIndex {
  readonly #vectors: Vector[];
  readonly #keys = new Dictionary();
  /** The slots in order of their key's code, and where each code's begin. */
  readonly #slots: Slots;
  readonly #starts: Uint32Array;
  readonly #later = new Map<string, Set<number>>();
  #laterCount = 0;

  constructor(vectors: Vector[], slots: Slots) {
    this.#vectors = vectors;
    const codes = codesOfKeys(vectors, slots, (key) => this.#keys.intern(key));
    const starts = new Uint32Array(this.#keys.end + 1);
    for (let index = 0; index < codes.length; index++) {
      if (codes[index] !== NONE) starts[codes[index]!]!++;
    }
    for (let code = 1; code < starts.length; code++) starts[code]! += starts[code - 1]!;
    // Each code's count now says where it ends, and filling backwards leaves where it begins.
    const sorted = new Uint32Array(starts[this.#keys.end]!);
    for (let index = codes.length - 1; index >= 0; index--) {
      if (codes[index] !== NONE) sorted[--starts[codes[index]!]!] = slots[index]!;
    }
    this.#slots = sorted;
    this.#starts = starts;
  }

  /** Notes rows that were written. False if it has had too many, and must not be used again. */
  add(slots: Slots): boolean {
    const room = Math.max(REBUILD_ROWS, this.#slots.length * REBUILD_SHARE);
    if (slots.length > room) return false;
    for (const slot of slots) {
      const key = keyAt(this.#vectors, slot);
      if (key === undefined || this.#lists(key, slot)) continue;
      this.#later.set(key, (this.#later.get(key) ?? new Set()).add(slot));
      this.#laterCount++;
    }
    return this.#laterCount <= room;
  }

  /** In no order, and perhaps with repeats. */
  find(key: string): Slots[] {
    return [this.#first(key), Uint32Array.from(this.#later.get(key) ?? [])];
  }

  /** Those that had the key when the index was built, ascending. */
  #first(key: string): Slots {
    const code = this.#keys.find(key);
    if (code === NONE) return new Uint32Array(0);
    return this.#slots.subarray(this.#starts[code], this.#starts[code + 1]);
  }

  #lists(key: string, slot: number): boolean {
    const first = this.#first(key);
    const isFirst = first[firstIndex(first.length, (index) => first[index]! >= slot)] === slot;
    return isFirst || (this.#later.get(key)?.has(slot) ?? false);
  }
}
