import type { HeldRow, RowsQuery } from '../model/query.ts';
import type { RowsResult } from '../model/result.ts';
import { OrderedRows } from './order/ordered-rows.ts';
import { byCell, byPlaceIn, byRowId } from './order/sort-key.ts';
import type { Scope } from './scope.ts';
import { searchSelector } from './search.ts';
import { Selection } from './selection.ts';
import { NONE } from './store/interner.ts';
import { readCells, type RowStore } from './store/row-store.ts';
import type { View, Window } from './view.ts';

/** How a held row is taken out of the order and put back in. */
interface Move {
  slot: number;
  /** Infinity if it does not match. */
  from: number;
  to: number;
  /** How many other rows match. */
  others: number;
}

export class RowsView extends OrderedRows implements View {
  readonly #store: RowStore;

  constructor({ filter, search, sort = [] }: RowsQuery, scope: Scope) {
    const found = Selection.of(filter, scope).and(
      `search ${JSON.stringify(search)}`,
      searchSelector(search, scope),
    );
    const keys = sort.flatMap(({ column, descending, order }) => {
      const vector = scope.vector(column);
      return [...(order ? [byPlaceIn(order, vector, descending)] : []), byCell(vector, descending)];
    });
    super(found, [...keys, byRowId(scope.columnSet.store)]);
    this.#store = scope.columnSet.store;
  }

  override positionOf(slot: number, held?: HeldRow): number | undefined {
    const move = this.#moveOf(held);
    if (move?.slot === slot) return move.to;
    const position = super.positionOf(slot);
    if (!move || position === undefined) return position;
    const amongOthers = position > move.from ? position - 1 : position;
    return amongOthers >= move.to ? amongOthers + 1 : amongOthers;
  }

  result(scope: Scope, { offset, limit, held }: Window): RowsResult {
    const vectors = scope.allVectors();
    const [start, end] = [Math.max(Math.floor(offset), 0), offset + limit];
    const move = this.#moveOf(held);
    const slots = move ? this.#sliceAround(move, start, end) : this.slice(start, end);
    return {
      kind: 'rows',
      offset,
      rows: slots.map((slot) => [this.#store.ids.keyAt(slot), readCells(vectors, slot)]),
      rowCount: this.size,
      ...(move?.from === Infinity && { hasExtraRow: true }),
    };
  }

  #moveOf(held: HeldRow | undefined): Move | undefined {
    const slot = held ? this.#store.ids.find(held.id) : NONE;
    if (!held || slot === NONE) return undefined;
    const from = super.positionOf(slot) ?? Infinity;
    const others = from === Infinity ? this.size : this.size - 1;
    return { slot, from, to: Math.min(held.position, others), others };
  }

  #sliceAround({ slot, from, to, others }: Move, start: number, end: number): number[] {
    return Array.from({ length: Math.min(end, others + 1) - start }, (_, step) => {
      const position = start + step;
      if (position === to) return slot;
      const amongOthers = position > to ? position - 1 : position;
      return this.at(amongOthers >= from ? amongOthers + 1 : amongOthers);
    });
  }
}
