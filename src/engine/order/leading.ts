import { keep } from '../arrays.ts';
import { compareItems, sortItems, type SortKey } from './sort-key.ts';

/** One item in so many is sampled. */
const STRIDE = 16;
/** Takes in so many more of the sample, so that a second try is rare. */
const SPARE_SAMPLES = 8;

/** The items that come no later than `last`. */
export function itemsUpTo(last: number, items: Uint32Array, keys: SortKey[]): Uint32Array {
  return keep(items, (item) => compareItems(keys, item, last) <= 0);
}

/** At least the first `count` items of an order, and none out of turn. It does not sort them. */
export function leadingItems(count: number, items: Uint32Array, keys: SortKey[]): Uint32Array {
  const sampleSize = Math.floor(items.length / STRIDE);
  for (let rank = Math.ceil(count / STRIDE) * 2 + SPARE_SAMPLES; rank < sampleSize / 2; rank *= 4) {
    const sample = new Uint32Array(sampleSize).map((_, index) => items[index * STRIDE]!);
    const best = leadingItems(rank, sample, keys);
    sortItems(best, keys);
    const leading = itemsUpTo(best[rank - 1]!, items, keys);
    if (leading.length >= count) return leading;
  }
  return items;
}
