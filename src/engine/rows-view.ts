import type { RowsQuery } from '../model/query.ts';
import type { RowsResult } from '../model/result.ts';
import type { Slots } from './arrays.ts';
import { byCell, byRowId, type SortKey } from './order/sort-key.ts';
import { SortedList } from './order/sorted-list.ts';
import type { Scope } from './scope.ts';
import { searchSelector } from './search.ts';
import { every, filterSelector, type Selector } from './selector.ts';
import { readCells } from './store/row-store.ts';
import type { View, Window } from './view.ts';

/** The rows that a selector keeps, in order. */
export class OrderedRows {
  protected readonly list: SortedList;
  readonly #select: Selector;

  constructor(select: Selector, keys: SortKey[], { columnSet }: Scope) {
    this.#select = select;
    this.list = new SortedList([...keys, byRowId(columnSet.store)]);
    this.add(columnSet.store.ids.indexes());
  }

  add(slots: Slots): boolean {
    const selected = this.#select(slots);
    this.list.add(selected);
    return selected.length > 0;
  }

  remove(slots: Slots): boolean {
    const selected = this.#select(slots);
    this.list.remove(selected);
    return selected.length > 0;
  }
}

export class RowsView extends OrderedRows implements View {
  constructor({ filter, search, sort = [] }: RowsQuery, scope: Scope) {
    const select = every([filterSelector(filter, scope), searchSelector(search, scope)]);
    const keys = sort.map(({ column, descending }) => byCell(scope.vector(column), descending));
    super(select, keys, scope);
  }

  positionOf(slot: number): number | undefined {
    return this.list.positionOf(slot);
  }

  result(scope: Scope, { offset, limit }: Window): RowsResult {
    const { ids } = scope.columnSet.store;
    const vectors = scope.allVectors();
    const slots = this.list.slice(Math.max(Math.floor(offset), 0), offset + limit);
    return {
      kind: 'rows',
      offset,
      rows: slots.map((slot) => [ids.keyAt(slot), readCells(vectors, slot)]),
      rowCount: this.list.size,
    };
  }
}
