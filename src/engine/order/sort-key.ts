import type { Cell } from '../../model/row.ts';
import type { Dictionary } from '../store/dictionary.ts';
import type { RowStore } from '../store/row-store.ts';
import type { Vector } from '../store/vector.ts';
import { sortByNumber } from './radix-sort.ts';
import { compareCodes, rankCodes } from './text-order.ts';

/** One level of an order of items, which are slots or groups. Blanks come last either way. */
export interface SortKey {
  read: (item: number) => number;
  /** Set if the values are its codes. */
  dictionary?: Dictionary;
  descending?: boolean;
}

export function byCell(vector: Vector, descending = false): SortKey {
  const { dictionary, step } = vector;
  return { read: (slot) => vector.at(slot) / step, dictionary, descending };
}

/** A cell that is not listed has no place, and so comes last either way. */
export function byPlaceIn(order: string[], vector: Vector, descending: boolean): SortKey {
  const places = new Map<Cell, number>(order.map((text, place) => [text, place]));
  return { read: (slot) => places.get(vector.cellAt(slot)) ?? NaN, descending };
}

export function byRowId({ ids }: RowStore): SortKey {
  return { read: (slot) => ids.keyAt(slot) };
}

export function compareItems(keys: SortKey[], a: number, b: number): number {
  for (const { read, dictionary, descending } of keys) {
    const left = read(a);
    const right = read(b);
    if (left === right) continue;
    if (Number.isNaN(left) && Number.isNaN(right)) continue;
    if (Number.isNaN(left)) return 1;
    if (Number.isNaN(right)) return -1;
    const before = dictionary ? compareCodes(dictionary, left, right) < 0 : left < right;
    return before === Boolean(descending) ? 1 : -1;
  }
  return 0;
}

/** Sorts in place, in the order of `compareItems` but without comparing. */
export function sortItems(items: Uint32Array, keys: SortKey[]): void {
  for (const { read, dictionary, descending } of keys.toReversed()) {
    const ranks = dictionary && rankCodes(dictionary, codesAmong(items, read, dictionary));
    const sign = descending ? -1 : 1;
    sortByNumber(items, (item) => {
      const value = read(item);
      if (Number.isNaN(value)) return Infinity;
      return sign * (ranks ? ranks[value]! : value);
    });
  }
}

function codesAmong(
  items: Uint32Array,
  codeOf: SortKey['read'],
  dictionary: Dictionary,
): Uint32Array {
  const isListed = new Uint8Array(dictionary.end);
  const codes = new Uint32Array(Math.min(items.length, dictionary.end));
  let count = 0;
  for (let index = 0; index < items.length; index++) {
    const code = codeOf(items[index]!);
    if (Number.isNaN(code) || isListed[code]) continue;
    isListed[code] = 1;
    codes[count++] = code;
  }
  return codes.subarray(0, count);
}
