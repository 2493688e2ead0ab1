import type { PrintsQuery } from '../model/query.ts';
import type { PrintsResult } from '../model/result.ts';
import type { RowId } from '../model/row.ts';
import type { Slots } from './arrays.ts';
import type { Scope } from './scope.ts';
import { filterSelector, type Selector } from './selector.ts';
import { hashText } from './store/hash.ts';
import type { NumberIndex } from './store/number-index.ts';
import type { Vector } from './store/vector.ts';
import type { View } from './view.ts';

export class PrintsView implements View {
  readonly #select: Selector;
  readonly #vectors: Vector[];
  readonly #ids: NumberIndex;
  readonly #limit: number;
  /** Dropped while there are too many. */
  #prints: Map<RowId, number> | undefined;
  #rowCount: number;

  constructor({ filter, columns, limit }: PrintsQuery, scope: Scope) {
    this.#select = filterSelector(filter, scope);
    this.#vectors = columns.map((id) => scope.vector(id));
    this.#ids = scope.columnSet.store.ids;
    this.#limit = limit;
    this.#rowCount = this.#select(this.#ids.indexes()).length;
  }

  add(slots: Slots): boolean {
    const selected = this.#select(slots);
    this.#rowCount += selected.length;
    if (this.#rowCount > this.#limit) this.#prints = undefined;
    this.#print(selected);
    return selected.length > 0;
  }

  remove(slots: Slots): boolean {
    const selected = this.#select(slots);
    this.#rowCount -= selected.length;
    for (const slot of selected) this.#prints?.delete(this.#ids.keyAt(slot));
    return selected.length > 0;
  }

  result(): PrintsResult {
    if (!this.#prints && this.#rowCount <= this.#limit) {
      this.#prints = new Map();
      this.#print(this.#select(this.#ids.indexes()));
    }
    return { kind: 'prints', prints: new Map(this.#prints), rowCount: this.#rowCount };
  }

  #print(slots: Slots): void {
    if (!this.#prints) return;
    for (const slot of slots) {
      // Without blanks, so that a column which was added empty changes nothing.
      const cells = this.#vectors.flatMap((vector) => vector.cellAt(slot) ?? []);
      this.#prints.set(this.#ids.keyAt(slot), hashText(JSON.stringify(cells)));
    }
  }
}
