import { isStored, type Column, type ColumnId } from '../../model/column.ts';
import type { Cells, Row, RowId } from '../../model/row.ts';
import { unique, type Slots } from '../arrays.ts';
import { NONE } from './interner.ts';
import { NumberIndex, type NumberIndexState } from './number-index.ts';
import { Vector, type VectorState } from './vector.ts';

/** Fewer texts than this may all differ by chance. */
const TELLING_ROWS = 1000;

export interface RowStoreState {
  ids: NumberIndexState;
  vectors: Map<ColumnId, VectorState>;
}

export function readCells(vectors: Iterable<[ColumnId, Vector]>, slot: number): Cells {
  const cells: Cells = {};
  for (const [id, vector] of vectors) {
    const cell = vector.cellAt(slot);
    if (cell !== null) cells[id] = cell;
  }
  return cells;
}

/** The stored cells. A row keeps one slot while it exists; slots are in no particular order. */
export class RowStore {
  /** A row's slot is the index of its id. */
  readonly ids = new NumberIndex();
  #vectors = new Map<ColumnId, Vector>();
  #expectedRows = 0;

  get vectors(): ReadonlyMap<ColumnId, Vector> {
    return this.#vectors;
  }

  setColumns(columns: Column[]): void {
    const stored = columns.filter(isStored);
    this.#vectors = new Map(
      stored.map(({ id, type }) => [id, this.#vectors.get(id) ?? new Vector(type, this.ids.end)]),
    );
  }

  reserve(rowCount: number): void {
    this.#expectedRows = rowCount;
    this.ids.reserve(rowCount);
    for (const vector of this.#vectors.values()) vector.reserve(rowCount);
  }

  /** A column whose texts all differ so far is likely a key, and gets room for every row to come. */
  reserveKeys(): void {
    for (const { dictionary } of this.#vectors.values()) {
      if (this.ids.size >= TELLING_ROWS && dictionary?.size === this.ids.size)
        dictionary.reserve(this.#expectedRows);
    }
  }

  /** The slots of those of these rows that exist, each once. */
  slotsOf(ids: RowId[]): Slots {
    const slots = new Uint32Array(ids.length);
    let count = 0;
    for (const id of ids) {
      const slot = this.ids.find(id);
      if (slot !== NONE) slots[count++] = slot;
    }
    return unique(slots.subarray(0, count));
  }

  /** The columns in which these rows differ from the stored ones; undefined if one is new. */
  columnsChangedBy(rows: Row[]): Set<ColumnId> | undefined {
    const changed = new Set<ColumnId>();
    for (const [id, cells] of rows) {
      const slot = this.ids.find(id);
      if (slot === NONE) return undefined;
      for (const [column, vector] of this.#vectors) {
        if (changed.has(column)) continue;
        if (vector.cellAt(slot) !== (cells[column] ?? null)) changed.add(column);
      }
    }
    return changed;
  }

  remove(slots: Slots): void {
    for (const slot of slots) {
      for (const vector of this.#vectors.values()) vector.setCell(slot, null);
      this.ids.release(slot);
    }
  }

  /** Gives the slots written, each once. */
  put(rows: Row[]): Slots {
    const slots = new Uint32Array(rows.length);
    rows.forEach(([id], index) => (slots[index] = this.ids.intern(id)));
    // An id counts once, however often its row is put.
    for (const slot of slots) if (this.ids.uses(slot) > 1) this.ids.release(slot);

    for (const [column, vector] of this.#vectors) {
      vector.reserve(this.ids.end);
      for (let index = 0; index < rows.length; index++) {
        vector.setCell(slots[index]!, rows[index]![1][column]);
      }
    }
    return unique(slots);
  }

  /** The slot of a new row, all of whose cells are blank. It replaces any row with that id. */
  addBlank(id: RowId): number {
    const slot = this.ids.intern(id);
    if (this.ids.uses(slot) > 1) {
      for (const vector of this.#vectors.values()) vector.setCell(slot, null);
      this.ids.release(slot);
    }
    return slot;
  }

  save(): RowStoreState {
    const vectors = new Map<ColumnId, VectorState>();
    for (const [id, vector] of this.#vectors) vectors.set(id, vector.save(this.ids.end));
    return { ids: this.ids.save(), vectors };
  }

  load(state: RowStoreState): void {
    this.ids.load(state.ids);
    for (const [id, vector] of state.vectors) this.#vectors.get(id)?.load(vector);
  }
}
