import type { ColumnType } from '../../model/column.ts';
import type { Slots } from '../arrays.ts';
import { Vector } from '../store/vector.ts';
import type { Evaluator } from './evaluator.ts';

/** A formula's cells. */
export class FormulaColumn {
  readonly vector: Vector;
  readonly #evaluate: Evaluator;

  constructor(type: ColumnType, evaluate: Evaluator) {
    this.vector = new Vector(type, 0);
    this.#evaluate = evaluate;
  }

  fill(slots: Slots): void {
    const { vector } = this;
    const evaluate = this.#evaluate;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index]!;
      const value = evaluate(slot);
      if (typeof value === 'number') vector.values[slot] = value + 0;
      else vector.setCell(slot, value);
    }
  }

  clear(slots: Slots): void {
    for (const slot of slots) this.vector.setCell(slot, null);
  }
}
