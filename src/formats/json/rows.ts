import { LIMITS } from '../../model/limits.ts';
import { FormatError, tooManyColumns } from '../errors.ts';
import { GridBuilder, type RawCell, type RawRow } from '../grid.ts';
import type { OnProgress } from '../types.ts';
import type { JsonRecord, List } from './records.ts';

const RECORDS_PER_REPORT = 8192;

export function isList(value: RawCell | List): value is List {
  return typeof value === 'object' && value !== null;
}

/** A list in a cell stays JSON, without the spaces between its items. */
export function listText(text: string, { offset, end }: List): string {
  const written = text.slice(offset, end);
  if (written.length > LIMITS.cellCharacters * 10) return written;
  return written.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, '$1');
}

function mixedRecords(line: number): FormatError {
  return new FormatError({
    code: 'bad-json',
    problem: `The row on line ${line} is not like the first: objects, lists and plain values are mixed.`,
    advice: 'Make every row an object.',
    line,
  });
}

/** Gives each key a column, in the order in which keys are first met. */
export class Rows {
  readonly builder = new GridBuilder();
  readonly positions = new Map<string, number>();
  hasNulls = false;
  readonly #text: string;
  readonly #onProgress?: OnProgress;
  readonly #filled: boolean[] = [];
  #kind?: JsonRecord['kind'];

  /** For each object that a dataset has flattened, the keys that a null in its place stands for. */
  readonly #flattened = new Map<string, string[]>();

  constructor(text: string, known: string[], onProgress?: OnProgress) {
    for (const name of known) {
      for (const { index } of name.matchAll(/\./g)) {
        const parent = name.slice(0, index);
        if (!this.#flattened.get(parent)?.push(name)) this.#flattened.set(parent, [name]);
      }
    }
    for (const name of known) this.#flattened.get(name)?.push(name);
    this.#text = text;
    this.#onProgress = onProgress;
  }

  add({ kind, keys, values, line, offset }: JsonRecord): void {
    if (values.length === 0) return;
    if ((this.#kind ??= kind) !== kind) throw mixedRecords(line);
    const row: RawRow = [];
    for (const [index, value] of values.entries()) {
      this.hasNulls ||= value === '';
      const cleared = value === '' && kind === 'object' && this.#flattened.get(keys[index] ?? '');
      if (cleared) {
        for (const key of cleared) row[this.positionOf(key, line)] ??= '';
        continue;
      }
      let position = kind === 'array' ? index : this.positionOf(keys[index] ?? '', line);
      // A key that comes twice in one record keeps both values, as a repeated header would.
      for (let copy = 2; row[position] !== undefined; copy++) {
        position = this.positionOf(`${keys[index]} (${copy})`, line);
      }
      row[position] = isList(value) ? listText(this.#text, value) : value;
      this.#filled[position] ||= value !== '';
    }
    this.builder.add(row, line);
    if (this.builder.rowCount % RECORDS_PER_REPORT === 0)
      this.#onProgress?.(offset / this.#text.length);
  }

  positionOf(key: string, line: number): number {
    let position = this.positions.get(key);
    if (position === undefined) this.positions.set(key, (position = this.positions.size));
    if (position >= LIMITS.columns) throw tooManyColumns(line);
    return position;
  }

  /** Undefined for rows that are lists, which have a header row like any table. */
  names(): string[] | undefined {
    if (this.#kind === 'array') return undefined;
    const keys = [...this.positions.keys()];
    // A null in place of an object is no column. Unnamed and empty, it is dropped.
    const isNullObject = (key: string, position: number): boolean =>
      !this.#filled[position] && keys.some((other) => other.startsWith(`${key}.`));
    return keys.map((key, position) => (isNullObject(key, position) ? '' : key));
  }
}
