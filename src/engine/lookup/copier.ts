import { NONE } from '../store/interner.ts';
import type { Vector } from '../store/vector.ts';

/** Copies many cells into blank places of a vector of their type, reading each distinct text once. */
export function copier(from: Vector, to: Vector): (slot: number, place: number) => void {
  const { dictionary } = to;
  const codes = new Int32Array(from.dictionary?.end ?? 0).fill(NONE);
  return (slot, place) => {
    const value = from.at(slot);
    if (!dictionary || Number.isNaN(value)) to.values[place] = value;
    else if (codes[value] !== NONE) to.values[place] = dictionary.retain(codes[value]!);
    else to.values[place] = codes[value] = dictionary.intern(from.dictionary!.text(value));
  };
}
