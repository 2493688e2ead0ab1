import { withRoom } from '../arrays.ts';
import { hashKey } from './hash.ts';
import { Interner, NONE, type InternerState } from './interner.ts';

export interface NumberIndexState extends InternerState {
  keys: Float64Array;
}

/** Interns numbers other than NaN and -0: row ids, group keys, distinct values. */
export class NumberIndex extends Interner {
  #keys: Float64Array = new Float64Array(0);

  keyAt(index: number): number {
    return this.#keys[index]!;
  }

  /** The key's index, or `NONE`. */
  find(key: number): number {
    return this.table[this.#probe(key)]!;
  }

  /** Counts one more use of a key and gives its index. */
  intern(key: number): number {
    const position = this.#probe(key);
    const known = this.table[position]!;
    if (known !== NONE) return this.retain(known);

    const index = this.claim(position);
    if (index === this.#keys.length) this.#keys = withRoom(this.#keys, this.end);
    this.#keys[index] = key;
    this.growIfCrowded();
    return index;
  }

  reserve(count: number): void {
    this.#keys = withRoom(this.#keys, count);
    this.reserveIndexes(count);
  }

  save(): NumberIndexState {
    return { ...this.saveIndexes(), keys: this.#keys.slice(0, this.end) };
  }

  load(state: NumberIndexState): void {
    this.loadIndexes(state);
    this.#keys = state.keys;
  }

  protected hashAt(index: number): number {
    return hashKey(this.#keys[index]!);
  }

  #probe(key: number): number {
    const mask = this.table.length - 1;
    for (let position = hashKey(key) & mask; ; position = (position + 1) & mask) {
      const index = this.table[position]!;
      if (index === NONE || this.#keys[index] === key) return position;
    }
  }
}
