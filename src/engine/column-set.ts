import { dequal } from 'dequal';
import type { Clock } from '../model/calendar.ts';
import type { Column, ColumnId } from '../model/column.ts';
import { checkColumns, withInferredTypes, type CheckedFormula } from '../model/formula/check.ts';
import { columnsOfFormula } from '../model/formula/references.ts';
import type { Row } from '../model/row.ts';
import type { Slots } from './arrays.ts';
import { compile } from './formula/compile.ts';
import type { Evaluator } from './formula/evaluator.ts';
import { QueryError, Scope, type ColumnReader } from './scope.ts';
import { putJsonRows } from './store/json-rows.ts';
import { RowStore } from './store/row-store.ts';
import { Vector } from './store/vector.ts';

interface Computed {
  vector: Vector;
  evaluate: Evaluator;
  scope: Scope;
}

/** All that decides what the cells are, which names, order and formats do not. */
function definitionOf(columns: Column[]): Map<ColumnId, string> {
  return new Map(columns.map(({ id, formula }) => [id, formula ?? '']));
}

/**
 * The stored columns and the computed ones. A computed column is filled in when it is first read,
 * kept up to date with every write, and dropped when the clock outruns it.
 */
export class ColumnSet implements ColumnReader {
  readonly store = new RowStore();
  #columns: Column[] = [];
  /** The same, with the types and formats that formulas give. */
  #inferred: Column[] = [];
  #formulas = new Map<ColumnId, CheckedFormula>();
  /** Each comes after those that it reads. */
  readonly #computed = new Map<ColumnId, Computed>();

  get columns(): Column[] {
    return this.#columns;
  }

  /** Says whether any cells came, went or changed. */
  setColumns(columns: Column[]): boolean {
    const changed = !dequal(definitionOf(columns), definitionOf(this.#columns));
    this.#columns = columns;
    this.#inferred = withInferredTypes(columns);
    this.#formulas = checkColumns(columns);
    this.store.setColumns(columns);
    if (changed) this.#computed.clear();
    return changed;
  }

  column(id: ColumnId): Column {
    const column = this.#inferred.find((it) => it.id === id);
    if (!column) throw new QueryError('missing-column', id, 'A column that this uses was deleted.');
    return column;
  }

  soundColumns(): Column[] {
    return this.#columns.filter(({ id }) => this.#formulas.get(id)?.ok ?? true);
  }

  vector(id: ColumnId, reader: Scope): Vector {
    reader.inputs.add(id);
    const stored = this.store.vectors.get(id);
    if (stored) return stored;

    const { vector, scope } = this.#computed.get(id) ?? this.#compute(id, reader.clock);
    for (const input of scope.inputs) reader.inputs.add(input);
    reader.endBy(scope.end);
    return vector;
  }

  /** Whatever read a dropped column has expired too, since it took on the column's lifetime. */
  expire(clock: Clock): void {
    for (const [id, { scope }] of this.#computed) {
      if (!scope.covers(clock)) this.#computed.delete(id);
    }
  }

  remove(slots: Slots): void {
    for (const { vector } of this.#computed.values()) {
      for (const slot of slots) vector.setCell(slot, null);
    }
    this.store.remove(slots);
  }

  put(rows: Row[]): Slots {
    const slots = this.store.put(rows);
    for (const computed of this.#computed.values()) this.#fill(computed, slots);
    return slots;
  }

  putJson(json: Uint8Array): number {
    this.#computed.clear();
    return putJsonRows(this.store, json);
  }

  #compute(id: ColumnId, clock: Clock): Computed {
    const { name, formula = '' } = this.column(id);
    const checked = this.#formulas.get(id)!;
    if (!checked.ok) {
      const message = `The formula of “${name}” is wrong. ${checked.problem.message}`;
      throw new QueryError('bad-formula', id, message);
    }

    const scope = new Scope(this, clock);
    // Inputs first, so that a long chain of formulas does not nest whole compilations.
    for (const input of columnsOfFormula(formula)) scope.vector(input);
    const vector = new Vector(checked.type, this.store.ids.end);
    const computed = { vector, evaluate: compile(checked.expression, scope), scope };
    this.#fill(computed, this.store.ids.indexes());
    this.#computed.set(id, computed);
    return computed;
  }

  #fill({ vector, evaluate }: Computed, slots: Slots): void {
    vector.reserve(this.store.ids.end);
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index]!;
      const value = evaluate(slot);
      if (typeof value === 'number') vector.values[slot] = value + 0;
      else vector.setCell(slot, value);
    }
  }
}
