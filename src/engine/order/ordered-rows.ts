import type { Slots } from '../arrays.ts';
import type { Selection } from '../selection.ts';
import { itemsUpTo, leadingItems } from './leading.ts';
import type { SortKey } from './sort-key.ts';
import { SortedList } from './sorted-list.ts';

/** It sorts so many times further than it is read, for the next pages and for narrower filters. */
const DEPTH = 16;
const MOST_BORROWED = 32_768;

/** Some rows in order. It sorts only as far as it is read, which for a widget is a page of a million. */
export class OrderedRows {
  readonly #selection: Selection;
  readonly #keys: SortKey[];
  /** The first rows of the order, with none missing. */
  #head: SortedList;
  #size: number;

  /** The keys must tell any two rows apart. */
  constructor(selection: Selection, keys: SortKey[]) {
    this.#selection = selection;
    this.#keys = keys;
    this.#head = new SortedList(keys);
    this.#size = selection.all().length;
  }

  get size(): number {
    return this.#size;
  }

  /** Spares a new one its first scan. `wider` must have the same order, and all of these rows. */
  startFrom(wider: OrderedRows): void {
    const candidates = Uint32Array.from(wider.#head.slice(0, MOST_BORROWED));
    this.#head.add(this.#selection.among(candidates));
  }

  add(slots: Slots): boolean {
    const selected = this.#selection.among(slots);
    this.#head.add(this.#ofHead(selected));
    this.#size += selected.length;
    return selected.length > 0;
  }

  remove(slots: Slots): boolean {
    const selected = this.#selection.among(slots);
    this.#head.remove(this.#ofHead(selected));
    this.#size -= selected.length;
    return selected.length > 0;
  }

  slice(start: number, end: number): number[] {
    return this.#sortedTo(end).slice(start, end);
  }

  at(position: number): number {
    return this.#sortedTo(position + 1).at(position);
  }

  positionOf(slot: number): number | undefined {
    if (this.#selection.among(Uint32Array.of(slot)).length === 0) return undefined;
    return this.#head.positionOf(slot) ?? this.#sortedTo(Infinity).positionOf(slot);
  }

  #ofHead(slots: Slots): Slots {
    const { size } = this.#head;
    if (size === this.#size) return slots;
    return size === 0 ? new Uint32Array(0) : itemsUpTo(this.#head.at(size - 1), slots, this.#keys);
  }

  #sortedTo(end: number): SortedList {
    if (this.#head.size < Math.min(end, this.#size)) {
      this.#head = new SortedList(this.#keys);
      this.#head.add(leadingItems(end * DEPTH, this.#selection.all(), this.#keys));
    }
    return this.#head;
  }
}
