import { keep, upTo, withRoom } from '../arrays.ts';

export const NONE = -1;

export interface InternerState {
  table: Int32Array;
  uses: Uint32Array;
  free: Uint32Array;
}

/**
 * Gives each distinct key a small index, counts its uses, and hands the index out again after the
 * last. A `Map` would take several times the memory and could not be saved as typed arrays.
 * Subclasses hold the keys and probe the table, linearly.
 */
export abstract class Interner {
  protected table: Int32Array = new Int32Array(16).fill(NONE);
  #uses: Uint32Array = new Uint32Array(0);
  #free: Uint32Array = new Uint32Array(0);
  #freeCount = 0;
  #end = 0;

  protected abstract hashAt(index: number): number;

  get size(): number {
    return this.#end - this.#freeCount;
  }

  /** Every index is below this. */
  get end(): number {
    return this.#end;
  }

  uses(index: number): number {
    return this.#uses[index]!;
  }

  /** The indexes in use, ascending. Not to be written to. */
  indexes(): Uint32Array {
    const all = upTo(this.#end);
    return this.#freeCount === 0 ? all : keep(all, (index) => this.#uses[index]! > 0);
  }

  /** Takes back one use, and says whether it was the last. */
  release(index: number): boolean {
    if (--this.#uses[index]! > 0) return false;
    this.#unlink(index);
    this.#free = withRoom(this.#free, this.#freeCount + 1);
    this.#free[this.#freeCount++] = index;
    return true;
  }

  /** Counts more uses of an index that is in use. */
  retain(index: number, count = 1): number {
    this.#uses[index]! += count;
    return index;
  }

  /** An index for a new key, at the empty position where probing for it ended. */
  protected claim(position: number): number {
    const index = this.#freeCount > 0 ? this.#free[--this.#freeCount]! : this.#end++;
    if (index === this.#uses.length) this.#uses = withRoom(this.#uses, this.#end);
    this.table[position] = index;
    return this.retain(index);
  }

  /** Call once a claimed index has its key. */
  protected growIfCrowded(): void {
    if (this.size * 2 > this.table.length) this.reserveIndexes(this.size);
  }

  protected reserveIndexes(count: number): void {
    this.#uses = withRoom(this.#uses, count);
    if (count * 2 <= this.table.length) return;
    const table = new Int32Array(2 ** Math.ceil(Math.log2(count * 2))).fill(NONE);
    const mask = table.length - 1;
    for (let index = 0; index < this.#end; index++) {
      if (this.#uses[index] === 0) continue;
      let position = this.hashAt(index) & mask;
      while (table[position] !== NONE) position = (position + 1) & mask;
      table[position] = index;
    }
    this.table = table;
  }

  protected saveIndexes(): InternerState {
    return {
      table: this.table.slice(),
      uses: this.#uses.slice(0, this.#end),
      free: this.#free.slice(0, this.#freeCount),
    };
  }

  protected loadIndexes({ table, uses, free }: InternerState): void {
    this.table = table;
    this.#uses = uses;
    this.#end = uses.length;
    this.#free = free;
    this.#freeCount = free.length;
  }

  /** Closes the gap behind an entry, since tombstones would pile up under a stream. */
  #unlink(index: number): void {
    const { table } = this;
    const mask = table.length - 1;
    let gap = this.hashAt(index) & mask;
    while (table[gap] !== index) gap = (gap + 1) & mask;

    for (let next = (gap + 1) & mask; table[next] !== NONE; next = (next + 1) & mask) {
      const displacement = (next - this.hashAt(table[next]!)) & mask;
      if (displacement < ((next - gap) & mask)) continue;
      table[gap] = table[next]!;
      gap = next;
    }
    table[gap] = NONE;
  }
}
