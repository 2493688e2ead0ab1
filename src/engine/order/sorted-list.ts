import { firstIndex } from '../arrays.ts';
import { compareItems, sortItems, type SortKey } from './sort-key.ts';

const BLOCK_SIZE = 512;
/** A list of very few items is not worth a bulk sort's set-up. */
const MIN_BULK_ITEMS = 32;

interface Block {
  items: Uint32Array;
  length: number;
}

function blockOf(items: Uint32Array): Block {
  const block = { items: new Uint32Array(BLOCK_SIZE), length: items.length };
  block.items.set(items);
  return block;
}

function lastOf({ items, length }: Block): number {
  return items[length - 1]!;
}

/**
 * Items in order, in short blocks, so that a change moves few of them. The keys must tell any two
 * items apart, and an item must be removed before its keys change.
 */
export class SortedList {
  readonly #keys: SortKey[];
  #blocks: Block[] = [];
  #size = 0;
  /** The position of each block's first item, worked out when it is next needed. */
  #starts = new Uint32Array(0);
  #startsAreStale = false;

  constructor(keys: SortKey[]) {
    this.#keys = keys;
  }

  get size(): number {
    return this.#size;
  }

  add(items: Uint32Array): void {
    if (this.#size === 0 && items.length >= MIN_BULK_ITEMS) this.#fill(items.slice());
    else for (const item of items) this.insert(item);
  }

  remove(items: Uint32Array): void {
    for (const item of items) this.delete(item);
  }

  insert(item: number): void {
    if (this.#blocks.length === 0) this.#blocks.push(blockOf(new Uint32Array(0)));
    const [index, offset] = this.#locate(this.#reaches(item));
    const block = this.#blocks[index]!;
    block.items.copyWithin(offset + 1, offset, block.length++);
    block.items[offset] = item;
    if (block.length === BLOCK_SIZE) {
      block.length = BLOCK_SIZE / 2;
      this.#blocks.splice(index + 1, 0, blockOf(block.items.subarray(block.length)));
    }
    this.#size++;
    this.#startsAreStale = true;
  }

  /** The item must be in the list. */
  delete(item: number): void {
    const [index, offset] = this.#locate(this.#reaches(item));
    const block = this.#blocks[index]!;
    block.items.copyWithin(offset, offset + 1, block.length--);
    if (block.length === 0) this.#blocks.splice(index, 1);
    else this.#mergeIfSparse(index);
    this.#size--;
    this.#startsAreStale = true;
  }

  at(position: number): number {
    const index = this.#blockAt(position);
    return this.#blocks[index]!.items[position - this.#starts[index]!]!;
  }

  slice(start: number, end: number): number[] {
    const items: number[] = [];
    for (let position = start; position < Math.min(end, this.#size);) {
      const index = this.#blockAt(position);
      const block = this.#blocks[index]!;
      const first = this.#starts[index]!;
      for (; position < Math.min(end, first + block.length); position++) {
        items.push(block.items[position - first]!);
      }
    }
    return items;
  }

  positionOf(item: number): number | undefined {
    const position = this.firstPosition(this.#reaches(item));
    return position < this.#size && this.at(position) === item ? position : undefined;
  }

  /** The position of the first item to pass a test that all later items pass too. */
  firstPosition(test: (item: number) => boolean): number {
    if (this.#size === 0) return 0;
    const [index, offset] = this.#locate(test);
    return this.#currentStarts()[index]! + offset;
  }

  #reaches(item: number): (other: number) => boolean {
    return (other) => compareItems(this.#keys, other, item) >= 0;
  }

  #locate(test: (item: number) => boolean): [block: number, offset: number] {
    const blocks = this.#blocks;
    const index = firstIndex(blocks.length - 1, (at) => test(lastOf(blocks[at]!)));
    const { items, length } = blocks[index]!;
    return [index, firstIndex(length, (at) => test(items[at]!))];
  }

  #blockAt(position: number): number {
    const starts = this.#currentStarts();
    return firstIndex(starts.length, (index) => starts[index]! > position) - 1;
  }

  #currentStarts(): Uint32Array {
    if (!this.#startsAreStale) return this.#starts;
    const blocks = this.#blocks;
    if (this.#starts.length !== blocks.length) this.#starts = new Uint32Array(blocks.length);
    for (let index = 1; index < blocks.length; index++) {
      this.#starts[index] = this.#starts[index - 1]! + blocks[index - 1]!.length;
    }
    this.#startsAreStale = false;
    return this.#starts;
  }

  #fill(items: Uint32Array): void {
    sortItems(items, this.#keys);
    const perBlock = BLOCK_SIZE * (7 / 8);
    for (let start = 0; start < items.length; start += perBlock) {
      this.#blocks.push(blockOf(items.subarray(start, start + perBlock)));
    }
    this.#size = items.length;
    this.#startsAreStale = true;
  }

  #mergeIfSparse(index: number): void {
    const first = Math.max(index - 1, 0);
    const [block, next] = [this.#blocks[first]!, this.#blocks[first + 1]];
    if (!next || block.length + next.length > BLOCK_SIZE / 2) return;
    block.items.set(next.items.subarray(0, next.length), block.length);
    block.length += next.length;
    this.#blocks.splice(first + 1, 1);
  }
}
