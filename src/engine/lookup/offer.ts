import type { Clock } from '../../model/calendar.ts';
import type { ColumnId } from '../../model/column.ts';
import type { LookupRequest } from '../../model/lookup.ts';
import type { QueryProblem } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { withRoom, type Slots } from '../arrays.ts';
import { QueryError, Scope, type ColumnReader } from '../scope.ts';
import { Dictionary } from '../store/dictionary.ts';
import { NONE } from '../store/interner.ts';
import { Vector } from '../store/vector.ts';
import { copier } from './copier.ts';
import { keyAt } from './keys.ts';
import type { KeyEntry, TableReplacement, TableUpdate } from './source-table.ts';

/** Past both of these, the whole table is cheaper to send than its changes. */
const RESEND_KEYS = 1000;
const RESEND_SHARE = 0.25;

/** A column's values by key. */
class KeyedRows {
  readonly keys = new Dictionary();
  readonly touched = new Set<string>();
  readonly #key: Vector[];
  readonly #values: Vector;
  /** By the key's code, its rows' slots XORed: where one row is left, that row's slot. */
  #slots = new Uint32Array(0);

  constructor(key: Vector[], values: Vector) {
    this.#key = key;
    this.#values = values;
  }

  addAll(slots: Slots): void {
    const texts = this.#key.length === 1 ? this.#key[0] : undefined;
    this.#slots = new Uint32Array(slots.length);
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index]!;
      if (!texts?.dictionary) this.update('add', slot);
      else if (!Number.isNaN(texts.at(slot))) {
        const code = this.keys.internKey(texts.dictionary, texts.at(slot));
        if (code !== NONE) this.#slots[code]! ^= slot;
      }
    }
  }

  /** Gives the row's key. */
  update(change: 'add' | 'remove', slot: number): string | undefined {
    const key = keyAt(this.#key, slot);
    if (key === undefined) return undefined;
    const code = change === 'add' ? this.keys.intern(key) : this.keys.find(key);
    if (code >= this.#slots.length) this.#slots = withRoom(this.#slots, code + 1);
    this.#slots[code]! ^= slot;
    if (change === 'remove') this.keys.release(code);
    return key;
  }

  entry(key: string): KeyEntry {
    const code = this.keys.find(key);
    return code === NONE ? [key, 0, null] : [key, this.keys.uses(code), this.#valueOf(code)];
  }

  valuesByCode(): Vector {
    const values = new Vector(this.#values.type, this.keys.end);
    const copy = copier(this.#values, values);
    this.keys.indexes().forEach((code) => {
      if (this.keys.uses(code) === 1) copy(this.#slots[code]!, code);
    });
    return values;
  }

  #valueOf(code: number): Cell {
    return this.keys.uses(code) === 1 ? this.#values.cellAt(this.#slots[code]!) : null;
  }
}

/** The source's end of a lookup. It follows the rows as a query does, and says what has changed. */
export class Offer {
  readonly #request: LookupRequest;
  readonly #columnSet: ColumnReader;
  #built: { scope: Scope; rows?: KeyedRows } | undefined;

  constructor(request: LookupRequest, columnSet: ColumnReader) {
    this.#request = request;
    this.#columnSet = columnSet;
  }

  /** When the clock alone may next change the values. */
  get holdsUntil(): number {
    return this.#built?.scope.end ?? Infinity;
  }

  reset(): void {
    this.#built = undefined;
  }

  expire(clock: Clock): void {
    if (this.#built && !this.#built.scope.covers(clock)) this.reset();
  }

  dependsOn(columns: Set<ColumnId>): boolean {
    return this.#built?.scope.readsAny(columns) ?? false;
  }

  update(change: 'add' | 'remove', slots: Slots): void {
    const rows = this.#built?.rows;
    if (!rows) return;
    const worthFollowing = Math.max(RESEND_KEYS, rows.keys.size * RESEND_SHARE);
    if (rows.touched.size + slots.length > worthFollowing) return this.reset();
    for (const slot of slots) {
      const key = rows.update(change, slot);
      if (key !== undefined) rows.touched.add(key);
    }
  }

  /** What has changed since the last call, if anything. */
  take(clock: Clock): TableUpdate | undefined {
    if (!this.#built) return this.whole(clock);
    const { rows } = this.#built;
    if (!rows?.touched.size) return undefined;
    const entries = [...rows.touched].map((key) => rows.entry(key));
    rows.touched.clear();
    return { kind: 'entries', entries };
  }

  whole(clock: Clock): TableReplacement {
    const { column, key } = this.#request;
    const scope = new Scope(this.#columnSet, clock);
    this.#built = { scope };
    try {
      const keyVectors = key.map((id) => scope.vector(id));
      const rows = new KeyedRows(keyVectors, scope.vector(column));
      rows.addAll(this.#columnSet.store.ids.indexes());
      this.#built.rows = rows;
      return {
        kind: 'whole',
        column: this.#columnSet.column(column),
        key: key.map((id) => this.#columnSet.column(id)),
        keys: rows.keys.save(),
        values: rows.valuesByCode().save(rows.keys.end),
      };
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      return this.#updateFor(error.problem);
    }
  }

  #updateFor({ cause, column, message }: QueryProblem): TableReplacement {
    if (cause === 'loading') return { kind: 'loading' };
    if (cause !== 'missing-column') return { kind: 'problem', reason: message };
    const role =
      column === this.#request.column ? 'The column that it brings' : 'A column that it matches by';
    return { kind: 'problem', reason: `${role} was deleted from the other dataset.` };
  }
}
