import { dequal } from 'dequal';
import type { Clock } from '../model/calendar.ts';
import type { Column, ColumnId, Lookup } from '../model/column.ts';
import { checkColumns, withInferredTypes, type CheckedFormula } from '../model/formula/check.ts';
import { columnsOfFormula, withInputs } from '../model/formula/references.ts';
import { lookupOf, withSourceFormats, type LookupState } from '../model/lookup.ts';
import type { Row } from '../model/row.ts';
import { keep, unique, type Slots } from './arrays.ts';
import { compile } from './formula/compile.ts';
import { FormulaColumn } from './formula/formula-column.ts';
import { KeyFinder } from './lookup/key-finder.ts';
import { LookupColumn } from './lookup/lookup-column.ts';
import type { Lookups } from './lookup/lookups.ts';
import type { SourceTable } from './lookup/source-table.ts';
import { Scans } from './scans.ts';
import { QueryError, Scope, type ColumnReader } from './scope.ts';
import { putArrowRows } from './store/arrow-reader.ts';
import { RowStore } from './store/row-store.ts';
import type { Vector } from './store/vector.ts';

interface Computed {
  cells: FormulaColumn | LookupColumn;
  scope: Scope;
}

/** All that decides what the cells are, which names, order and formats do not. */
function definitionOf(columns: Column[]): Map<ColumnId, unknown> {
  return new Map(
    columns.map(({ id, type, formula, lookup }) => [
      id,
      lookup ? { type, lookup } : (formula ?? ''),
    ]),
  );
}

/**
 * The stored columns and the computed ones. A computed column is filled in when it is first read,
 * kept up to date with every write, and dropped when the clock outruns it.
 */
export class ColumnSet implements ColumnReader {
  readonly store = new RowStore();
  readonly scans = new Scans(() => this.store.ids.indexes());
  readonly lookups: Lookups;
  #columns: Column[] = [];
  /** The same, with the types and formats that formulas and lookups give. */
  #inferred: Column[] = [];
  #formulas = new Map<ColumnId, CheckedFormula>();
  #sound: Column[] | undefined;
  /** Each comes after those that it reads. */
  readonly #computed = new Map<ColumnId, Computed>();
  /** By the ids of a lookup's own key. */
  readonly #finders = new Map<string, KeyFinder>();

  constructor(lookups: Lookups) {
    this.lookups = lookups;
  }

  get columns(): Column[] {
    return this.#columns;
  }

  /** Says whether any cells came, went or changed. */
  setColumns(columns: Column[]): boolean {
    const changed = !dequal(definitionOf(columns), definitionOf(this.#columns));
    this.#columns = columns;
    this.#formulas = checkColumns(columns);
    this.store.setColumns(columns);
    this.#infer();
    if (changed) this.#dropComputed();
    return changed;
  }

  /** Call when one of the lookups' tables has been replaced. */
  followTables(): void {
    this.#infer();
    this.#dropComputed();
  }

  column(id: ColumnId): Column {
    const own = this.#inferred.find((it) => it.id === id);
    if (own) return own;
    const lookup = this.#checkedLookup(id);
    if (lookup) return { ...this.lookups.tableOf(lookup)!.column, id };
    throw new QueryError('missing-column', id, 'A column that this uses was deleted.');
  }

  soundColumns(): Column[] {
    const isSound = (id: ColumnId): boolean =>
      (this.#formulas.get(id)?.ok ?? true) && !this.lookups.errorOf(id, this.#inferred);
    return (this.#sound ??= this.#columns.filter(({ id }) =>
      withInputs([id], this.#columns).every(isSound),
    ));
  }

  lookupStates(): Record<ColumnId, LookupState> {
    const states = this.#columns.flatMap(({ id, lookup }): [ColumnId, LookupState][] => {
      if (!lookup) return [];
      const cells = this.#computed.get(id)?.cells;
      const state = {
        format: this.lookups.tableOf(lookup)?.column.format,
        problem: this.lookups.errorOf(id, this.#inferred)?.message,
        ambiguousRows: cells instanceof LookupColumn ? cells.ambiguousRows : 0,
      };
      return [[id, state]];
    });
    return Object.fromEntries(states);
  }

  vector(id: ColumnId, reader: Scope): Vector {
    reader.inputs.add(id);
    const stored = this.store.vectors.get(id);
    if (stored) return stored;

    const { cells, scope } = this.#computed.get(id) ?? this.#compute(id, reader.clock);
    reader.relyOn(scope);
    return cells.vector;
  }

  /** Call before each reading. Whatever read a dropped column took on its lifetime, and expires too. */
  expire(clock: Clock): void {
    this.scans.forget();
    for (const [id, { scope }] of this.#computed) {
      if (scope.covers(clock)) continue;
      this.#computed.delete(id);
      this.#finders.clear();
    }
  }

  remove(slots: Slots): void {
    for (const { cells } of this.#computed.values()) cells.clear(slots);
    this.store.remove(slots);
  }

  put(rows: Row[]): Slots {
    const slots = this.store.put(rows);
    this.refill(slots, true);
    return slots;
  }

  putMany(rows: Row[]): void {
    this.#dropComputed();
    this.store.put(rows);
    this.store.reserveKeys();
  }

  putArrow(stream: Uint8Array): number {
    this.#dropComputed();
    return putArrowRows(this.store, stream);
  }

  /** The lookup columns that copy from a table, and the rows of theirs that may have these keys. */
  reachOf(table: SourceTable, keys: string[]): { columns: Set<ColumnId>; slots: Slots } {
    const { ids } = this.store;
    const columns = new Set<ColumnId>();
    const found: number[][] = [];
    for (const [id, { cells }] of this.#computed) {
      if (!(cells instanceof LookupColumn) || cells.table !== table) continue;
      const name = lookupOf(id, this.#columns)!
        .on.map(([own]) => own)
        .join();
      const finder = this.#finders.get(name) ?? new KeyFinder(cells.key, () => ids.indexes());
      this.#finders.set(name, finder);
      columns.add(id);
      found.push(finder.find(keys, (key) => cells.spellingsOf(key)));
    }
    const slots = unique(Uint32Array.from(found.flat()));
    return { columns, slots: keep(slots, (slot) => ids.uses(slot) > 0) };
  }

  /** Works out these rows' computed cells again, after their own cells or a source's have changed. */
  refill(slots: Slots, wereWritten = false): void {
    for (const { cells } of this.#computed.values()) this.#fill(cells, slots);
    for (const [name, finder] of this.#finders) {
      const mayHaveMoved = wereWritten || name.split(',').some((id) => this.#computed.has(id));
      if (mayHaveMoved) finder.follow(slots);
    }
  }

  #infer(): void {
    this.#sound = undefined;
    this.#inferred = withInferredTypes(
      withSourceFormats(
        this.#columns,
        ({ lookup }) => this.lookups.tableOf(lookup!)?.column.format,
      ),
    );
  }

  #dropComputed(): void {
    this.#computed.clear();
    this.#finders.clear();
  }

  /** Throws if the column is a lookup that cannot be filled in. */
  #checkedLookup(id: ColumnId): Lookup | undefined {
    const error = this.lookups.errorOf(id, this.#inferred);
    if (error) throw error;
    return lookupOf(id, this.#columns);
  }

  #compute(id: ColumnId, clock: Clock): Computed {
    const scope = new Scope(this, clock);
    const lookup = this.#checkedLookup(id);
    const cells = lookup
      ? new LookupColumn(
          lookup.on.map(([own]) => scope.vector(own)),
          this.lookups.tableOf(lookup)!,
        )
      : this.#formulaColumn(id, scope);
    this.#fill(cells, this.store.ids.indexes());
    this.#computed.set(id, { cells, scope });
    return { cells, scope };
  }

  #formulaColumn(id: ColumnId, scope: Scope): FormulaColumn {
    const { name, formula = '' } = this.column(id);
    const checked = this.#formulas.get(id)!;
    if (!checked.ok) {
      const message = `The formula of “${name}” is wrong. ${checked.problem.message}`;
      throw new QueryError('bad-formula', id, message);
    }
    // Inputs first, so that a long chain of formulas does not nest whole compilations.
    for (const input of columnsOfFormula(formula)) scope.vector(input);
    return new FormulaColumn(checked.type, compile(checked.expression, scope));
  }

  #fill(cells: Computed['cells'], slots: Slots): void {
    cells.vector.reserve(this.store.ids.end);
    cells.fill(slots);
  }
}
