import type { Column, ColumnId } from '../../model/column.ts';
import { mapAlike, Numbering } from '../alike.ts';
import type { Slots } from '../arrays.ts';
import { Scans } from '../scans.ts';
import { Scope, type ColumnReader, type Gathered } from '../scope.ts';
import { Selection } from '../selection.ts';
import type { RowStore } from '../store/row-store.ts';
import type { Vector } from '../store/vector.ts';
import { Sums } from '../summary/aggregates.ts';
import { CellIndex } from './cell-index.ts';
import { joined, type RollupPlan } from './plan.ts';

/** Each summary reads every cell, and again after a write, so sharing must not make many. */
const MAX_SHARED_CELLS = 4096;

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

  /**
   * Undefined if there may be fewer than `rowsACell` rows to a cell. Throws if a column cannot be
   * read. It serves those `others` too that leave it small, which spares their passes over the rows.
   */
  static build(
    plan: RollupPlan,
    others: RollupPlan[],
    rowsACell: number,
    scope: Scope,
  ): Rollup | undefined {
    const slots = Selection.of({ all: plan.fixed }, scope).all();
    const numbering = new Numbering(slots);
    const room = slots.length / rowsACell;
    // A scope of its own, so that the rollup does not follow columns that were only considered.
    const trial = new Scope(scope.columnSet, scope.clock);
    const cellsOf = ({ columns }: RollupPlan): number =>
      numbering.mostKinds(columns.map((id) => trial.vector(id)));
    if (cellsOf(plan) > room) return undefined;

    const shared = others.reduce((narrow, other) => {
      const wide = joined(narrow, other);
      return wide && cellsOf(wide) <= Math.min(room, MAX_SHARED_CELLS) ? wide : narrow;
    }, plan);
    const rollup = new Rollup(shared, scope);
    rollup.#add(slots, numbering);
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
    return this.scope.readsAny(columns);
  }

  update(change: 'add' | 'remove', slots: Slots): void {
    const selected = this.#selection.among(slots);
    if (change === 'add') this.#add(selected);
    else this.#remove(selected);
  }

  #add(slots: Slots, numbering?: Numbering): void {
    const cells = mapAlike(
      slots,
      this.#columns,
      (slot) => this.#cells.enter(slot),
      (cell, others) => this.#cells.retain(cell, others),
      numbering,
    );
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
