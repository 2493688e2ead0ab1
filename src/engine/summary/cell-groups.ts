import type { Measure } from '../../model/query.ts';
import type { Slots } from '../arrays.ts';
import type { Scope } from '../scope.ts';
import type { Vector } from '../store/vector.ts';
import { GroupTable } from './group-table.ts';

const REMEMBERED_CELLS = 4096;

/** Groups whose keys follow from one column. Its cells repeat, so a large batch looks each up once. */
export class CellGroups extends GroupTable {
  readonly #vector: Vector;

  constructor(vector: Vector, keyOf: (slot: number) => number, measures: Measure[], scope: Scope) {
    super(keyOf, measures, scope);
    this.#vector = vector;
  }

  protected override enter(slots: Slots): Uint32Array {
    if (slots.length < REMEMBERED_CELLS) return super.enter(slots);
    const { values, step } = this.#vector;
    const groups = new Uint32Array(slots.length);
    const seenValues = new Float64Array(REMEMBERED_CELLS).fill(NaN);
    const seenGroups = new Uint32Array(REMEMBERED_CELLS);
    for (let index = 0; index < slots.length; index++) {
      const value = values[slots[index]!]!;
      const entry = (value / step) & (REMEMBERED_CELLS - 1);
      if (seenValues[entry] === value) {
        groups[index] = this.groups.retain(seenGroups[entry]!);
      } else {
        seenValues[entry] = value;
        groups[index] = seenGroups[entry] = this.groups.intern(this.keyOf(slots[index]!));
      }
    }
    return groups;
  }
}
