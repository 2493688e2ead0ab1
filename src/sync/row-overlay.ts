import type { Cells, Row, RowChange, RowId } from '../model/row.ts';
import type { RowEdit } from './edit.ts';

export interface RowStore {
  row(id: RowId): Cells | undefined;
  apply(change: RowChange): void;
}

/**
 * Lays unconfirmed edits over a store, remembering what they cover so that they can be lifted
 * before confirmed changes go in. That way the charts show an edit at once, like the grid.
 */
export class RowOverlay {
  readonly #store: RowStore;
  readonly #covered = new Map<RowId, Cells | undefined>();

  constructor(store: RowStore) {
    this.#store = store;
  }

  lay(edits: RowEdit[]): void {
    for (const { add, patch, remove } of edits) {
      const patched = patch.flatMap(([id, cells]): Row[] => {
        const row = this.#store.row(id);
        return row ? [[id, { ...row, ...cells }]] : [];
      });
      const put = [...patched, ...add];
      for (const id of [...remove, ...put.map(([id]) => id)]) {
        if (!this.#covered.has(id)) this.#covered.set(id, this.#store.row(id));
      }
      this.#store.apply({ put, remove });
    }
  }

  lift(): void {
    if (this.#covered.size === 0) return;
    const put: Row[] = [];
    const remove: RowId[] = [];
    for (const [id, cells] of this.#covered) {
      if (cells) put.push([id, cells]);
      else remove.push(id);
    }
    this.#covered.clear();
    this.#store.apply({ put, remove });
  }
}
