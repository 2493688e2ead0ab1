/** Positions of rows in the store's arrays. */
export type Slots = Uint32Array;

type NumberArray = Uint8Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/**
 * The array itself if it holds `length` items, or else a copy with room to spare. It sees too many
 * kinds of array to be compiled well, so code that runs for each cell checks the length first.
 */
export function withRoom<T extends NumberArray>(array: T, length: number, fill = 0): T {
  if (length <= array.length) return array;
  const Type = array.constructor as new (length: number) => T;
  // Room that is never written to takes no memory.
  const grown = new Type(Math.max(length, Math.ceil(array.length * (fill === 0 ? 2 : 1.25)), 16));
  grown.set(array);
  if (fill !== 0) grown.fill(fill, array.length);
  return grown;
}

let counting = new Uint32Array(0);

/** 0, 1, 2 and so on. Every query starts from these, so all share one array: never write to it. */
export function upTo(end: number): Uint32Array {
  if (end > counting.length) {
    counting = new Uint32Array(Math.ceil(end * 1.125));
    for (let index = 0; index < counting.length; index++) counting[index] = index;
  }
  return counting.subarray(0, end);
}

export function keep(slots: Slots, test: (slot: number) => boolean): Slots {
  const kept = new Uint32Array(slots.length);
  let count = 0;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index]!;
    if (test(slot)) kept[count++] = slot;
  }
  // For a small array, a view of it costs more than all the rest.
  return count === slots.length ? kept : kept.subarray(0, count);
}

/** Sorts in place, which also makes the passes that follow read memory in order. */
export function unique(slots: Slots): Slots {
  let previous = -1;
  return keep(slots.sort(), (slot) => {
    const isNew = slot !== previous;
    previous = slot;
    return isNew;
  });
}

/** The first index below `length` that passes a test which, once passed, stays passed. */
export function firstIndex(length: number, test: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** From `first` to `last`, both included. */
export function wholeNumbers(first: number, last: number): number[] {
  return Array.from({ length: Math.max(last - first + 1, 0) }, (_, step) => first + step);
}
