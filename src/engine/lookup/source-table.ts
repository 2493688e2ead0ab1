import type { Column } from '../../model/column.ts';
import type { Cell } from '../../model/row.ts';
import { Dictionary, type DictionaryState } from '../store/dictionary.ts';
import { NONE } from '../store/interner.ts';
import { Vector, type VectorState } from '../store/vector.ts';

/** How many rows of the source have a key, and the value if that is exactly one. */
export type KeyEntry = [key: string, rows: number, value: Cell];

export interface WholeTable {
  kind: 'whole';
  /** The column that is looked up, and those of the key, as the source describes them. */
  column: Column;
  key: Column[];
  keys: DictionaryState;
  values: VectorState;
}

export type TableReplacement =
  | WholeTable
  /** `reason` is a sentence. */
  | { kind: 'problem'; reason: string }
  /** The source is itself waiting for one of its own. */
  | { kind: 'loading' };

/** What a source tells a dataset that looks it up: first the whole, and then what changes. */
export type TableUpdate = TableReplacement | { kind: 'entries'; entries: KeyEntry[] };

/** A dataset's copy of one column of another, by key. */
export class SourceTable {
  readonly column: Column;
  readonly key: Column[];
  /** A key is used once for each row of the source that has it. */
  readonly keys = new Dictionary();
  /** By the key's code. Blank where several rows have it. */
  readonly values: Vector;

  /** Takes over the arrays. */
  constructor({ column, key, keys, values }: WholeTable) {
    this.column = column;
    this.key = key;
    this.keys.load(keys);
    this.values = new Vector(column.type, 0);
    this.values.load(values);
  }

  /** Whether the entry says anything new. */
  differsFrom([key, rows, value]: KeyEntry): boolean {
    const code = this.keys.find(key);
    if (code === NONE) return rows > 0;
    return this.keys.uses(code) !== rows || this.values.cellAt(code) !== value;
  }

  set([key, rows, value]: KeyEntry): void {
    const code = this.keys.intern(key);
    this.values.reserve(this.keys.end);
    this.values.setCell(code, value);
    // One use too many, since only releasing can take a key away.
    this.keys.retain(code, rows + 1 - this.keys.uses(code));
    this.keys.release(code);
  }

  save(): WholeTable {
    const { column, key, keys, values } = this;
    return { kind: 'whole', column, key, keys: keys.save(), values: values.save(keys.end) };
  }
}
