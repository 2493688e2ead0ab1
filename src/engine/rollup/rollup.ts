import type { Column, ColumnId } from '../../model/column.ts';
import { mapAlike, mostKinds } from '../alike.ts';
import type { Slots } from '../arrays.ts';
import { Scans } from '../scans.ts';
import type { ColumnReader, Gathered, Scope } from '../scope.ts';
import { Selection } from '../selection.ts';
import type { RowStore } from '../store/row-store.ts';
import type { Vector } from '../store/vector.ts';
import { Sums } from '../summary/aggregates.ts';
import { CellIndex } from './cell-index.ts';
import type { RollupPlan } from './plan.ts';

/**
 * The rows gathered into cells, each with its count and exact sums, and kept up with every write.
 * A summary reads it as it would the dataset, with a cell in place of a row.
 */
export class Rollup implements ColumnReader, Gathered {
  readonly plan: RollupPlan;
  readonly scope: Scope;
  readonly scans = new Scans(() => this.#cells.indexes());
  readonly gathered = this;
  readonly #selection: Selection;
  readonly #columns: Vector[];
  readonly #cells: CellIndex;
  readonly #sums: Map<ColumnId, Sums>;

  /** Undefined if there may be fewer than `rowsACell` rows to a cell. Throws if a column cannot be read. */
  static build(plan: RollupPlan, rowsACell: number, scope: Scope): Rollup | undefined {
    const rollup = new Rollup(plan, scope);
    const slots = rollup.#selection.all();
    if (mostKinds(slots, rollup.#columns) > slots.length / rowsACell) return undefined;
    rollup.#add(slots);
    return rollup;
  }

  private constructor(plan: RollupPlan, scope: Scope) {
    this.plan = plan;
    this.scope = scope;
    this.#selection = Selection.of({ all: plan.fixed }, scope);
    this.#columns = plan.columns.map((id) => scope.vector(id));
    this.#cells = new CellIndex(this.#columns);
    const sumsOf = (id: ColumnId): Sums =>
      new Sums(scope.vector(id, ['number']), (cell) => this.rowsIn(cell));
    this.#sums = new Map(plan.summed.map((id) => [id, sumsOf(id)]));
  }

  get size(): number {
    return this.#cells.size;
  }

  get store(): RowStore {
    return this.scope.columnSet.store;
  }

  column(id: ColumnId): Column {
    return this.scope.columnSet.column(id);
  }

  soundColumns(): Column[] {
    return this.plan.columns.map((id) => this.column(id));
  }

  vector(id: ColumnId): Vector {
    // A summed column is asked for its type alone.
    return this.#cells.vectors[this.plan.columns.indexOf(id)] ?? this.scope.vector(id);
  }

  rowsIn(cell: number): number {
    return this.#cells.uses(cell);
  }

  sumsOf(id: ColumnId): Sums {
    return this.#sums.get(id)!;
  }

  dependsOn(columns: Set<ColumnId>): boolean {
    return [...columns].some((id) => this.scope.inputs.has(id));
  }

  update(change: 'add' | 'remove', slots: Slots): void {
    const selected = this.#selection.among(slots);
    if (change === 'add') this.#add(selected);
    else this.#remove(selected);
  }

  #add(slots: Slots): void {
    const cells = mapAlike(slots, this.#columns, (slot, count) => this.#cells.enter(slot, count));
    this.#sum(slots, cells, 1);
  }

  #remove(slots: Slots): void {
    const cells = mapAlike(slots, this.#columns, (slot) => this.#cells.cellOf(slot));
    this.#sum(slots, cells, -1);
    for (const cell of cells) this.#cells.release(cell);
  }

  #sum(slots: Slots, groups: Uint32Array, sign: 1 | -1): void {
    const batch = { slots, groups, groupEnd: this.#cells.end, sign };
    for (const sums of this.#sums.values()) sums.update(batch);
  }
}
