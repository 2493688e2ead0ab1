const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;
const SIGN = 0x8000_0000;
/** Below this, counting digits costs more than comparing. */
const MIN_RADIX_ITEMS = 64;

/** Sorts `items` in place by a number each, never NaN, keeping ties in their order. */
export function sortByNumber(items: Uint32Array, keyOf: (item: number) => number): void {
  if (items.length < MIN_RADIX_ITEMS) {
    items.sort((a, b) => keyOf(a) - keyOf(b) || 0);
    return;
  }
  const keys = new Float64Array(items.length);
  let ascending = true;
  for (let index = 0; index < items.length; index++) {
    keys[index] = keyOf(items[index]!) + 0;
    if (index > 0 && keys[index]! < keys[index - 1]!) ascending = false;
  }
  if (ascending) return;

  const order = radixOrder(new Uint32Array(keys.buffer));
  for (let index = 0; index < order.length; index++) order[index] = items[order[index]!]!;
  items.set(order);
}

/** The order of some floats, given as their little-endian pairs of words. */
function radixOrder(words: Uint32Array): Uint32Array {
  const length = words.length / 2;
  let [order, spareOrder] = [new Uint32Array(length), new Uint32Array(length)];
  let [digits, spareDigits] = [new Uint32Array(length), new Uint32Array(length)];
  for (let index = 0; index < length; index++) order[index] = index;

  for (const half of [0, 1]) {
    gatherHalf(words, order, half, digits);
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      const offsets = digitOffsets(digits, shift);
      if (!offsets) continue;
      for (let index = 0; index < length; index++) {
        const word = digits[index]!;
        const target = offsets[(word >>> shift) & DIGIT_MASK]!++;
        spareDigits[target] = word;
        spareOrder[target] = order[index]!;
      }
      [order, spareOrder, digits, spareDigits] = [spareOrder, order, spareDigits, digits];
    }
  }
  return order;
}

/** Floats order like unsigned integers once negatives are inverted and the rest gain a sign. */
function gatherHalf(words: Uint32Array, order: Uint32Array, half: number, into: Uint32Array): void {
  const sign = half === 1 ? SIGN : 0;
  for (let index = 0; index < order.length; index++) {
    const at = order[index]! * 2;
    const word = words[at + half]!;
    into[index] = words[at + 1]! & SIGN ? ~word : word | sign;
  }
}

/** Where each digit's items start; undefined if all have the same digit. */
function digitOffsets(words: Uint32Array, shift: number): Uint32Array | undefined {
  const offsets = new Uint32Array(DIGIT_MASK + 1);
  for (let index = 0; index < words.length; index++) {
    offsets[(words[index]! >>> shift) & DIGIT_MASK]!++;
  }
  let start = 0;
  for (let digit = 0; digit <= DIGIT_MASK; digit++) {
    const count = offsets[digit]!;
    if (count === words.length) return undefined;
    offsets[digit] = start;
    start += count;
  }
  return offsets;
}
