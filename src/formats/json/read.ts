import * as z from 'zod';
import { LIMITS } from '../../model/limits.ts';
import { declaredColumnSchema, parseDeclaration } from '../declaration.ts';
import { decode, readText } from '../encoding.ts';
import { noSuchSheet, quote, tooManyColumns } from '../errors.ts';
import { GridBuilder, type RawCell, type RawRow, type Source } from '../grid.ts';
import { nameKey } from '../names.ts';
import { WHOLE_DOCUMENT, type ReadOptions } from '../options.ts';
import type { OnProgress } from '../types.ts';
import { readRecords, type JsonRecord, type List, type Place } from './records.ts';

const RECORDS_PER_REPORT = 8192;

function isList(value: RawCell | List): value is List {
  return typeof value === 'object' && value !== null;
}

/** A list in a cell stays JSON, without the spaces between its items. */
function listText(text: string, { offset, end }: List): string {
  const written = text.slice(offset, end);
  if (written.length > LIMITS.cellCharacters * 10) return written;
  return written.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, '$1');
}

/** Gives each key a column, in the order in which keys are first met. */
class Rows {
  readonly builder = new GridBuilder();
  readonly positions = new Map<string, number>();
  hasArrays = false;
  readonly #text: string;

  constructor(text: string, names: string[] = []) {
    this.#text = text;
    for (const name of names) this.#position(name, 1);
  }

  add({ kind, keys, values, line }: JsonRecord): void {
    if (values.length === 0) return;
    this.hasArrays ||= kind === 'array';
    const row: RawRow = [];
    for (const [index, value] of values.entries()) {
      let position = kind === 'array' ? index : this.#position(keys[index] ?? '', line);
      // A key that comes twice in one record keeps both values, as a repeated header would.
      for (let copy = 2; row[position] !== undefined; copy++) {
        position = this.#position(`${keys[index]} (${copy})`, line);
      }
      row[position] = isList(value) ? listText(this.#text, value) : value;
    }
    this.builder.add(row, line);
  }

  #position(key: string, line: number): number {
    let position = this.positions.get(key);
    if (position === undefined) this.positions.set(key, (position = this.positions.size));
    if (position >= LIMITS.columns) throw tooManyColumns(line);
    return position;
  }
}

/** The lists in a lone object that could be its rows, longest first. */
function listsIn({ keys, values }: JsonRecord): { name: string; list: List }[] {
  return values
    .flatMap((list, index) => (isList(list) ? [{ name: keys[index] ?? '', list }] : []))
    .filter(({ name, list }) =>
      list.holds
        ? list.holds !== 'value' && name !== 'columns'
        : /^(?:rows|data|items|results|records)$/.test(name),
    )
    .sort((a, b) => b.list.end - b.list.offset - (a.list.end - a.list.offset));
}

function chooseList(
  record: JsonRecord,
  options: ReadOptions,
): { name: string; list: List } | undefined {
  const lists = listsIn(record);
  if (options.sheet === WHOLE_DOCUMENT) return undefined;
  if (options.sheet !== undefined) {
    const chosen = lists.find(({ name }) => name === options.sheet);
    if (!chosen)
      throw noSuchSheet(
        options.sheet,
        lists.map(({ name }) => name),
      );
    return chosen;
  }
  const known = new Set(options.known?.map(({ name }) => nameKey(name)));
  const isRow =
    record.keys.some((key) => known.has(nameKey(key))) && !record.keys.includes('columns');
  return isRow ? undefined : lists[0];
}

/** The `columns` beside a list of rows: our own export's, or the bare names that pandas writes. */
function columnsIn(text: string, { keys, values }: JsonRecord): Pick<Source, 'names' | 'declared'> {
  const list = values[keys.indexOf('columns')];
  const written = isList(list) ? listText(text, list) : '';
  const columns = parseDeclaration(written, z.array(declaredColumnSchema));
  if (columns) return { names: columns.map(({ name }) => name), declared: { columns } };
  return { names: parseDeclaration(written, z.array(z.string())) };
}

export function read(file: Uint8Array, options: ReadOptions, onProgress?: OnProgress): Source {
  const { bytes, encoding, notices = [], questions } = readText(file, options.encoding);
  const text = decode(bytes);
  let rows = new Rows(text);
  const add = (record: JsonRecord): void => {
    rows.add(record);
    if (rows.builder.rowCount % RECORDS_PER_REPORT === 0) onProgress?.(record.offset / text.length);
  };

  // The first object waits: if it is the only one, it may be a wrapper around the rows.
  let first: JsonRecord | undefined;
  let records = 0;
  const start: Place = { offset: 0, line: 1 };
  const documents = readRecords(text, start, (record) => {
    if (records++ === 0 && !record.listed) return void (first = record);
    if (first) add(first);
    first = undefined;
    add(record);
  });

  const format = documents > 1 || options.format === 'ndjson' ? 'ndjson' : 'json';
  const wrapper = format === 'json' ? first : undefined;
  const chosen = wrapper && chooseList(wrapper, options);
  const { names, declared } = chosen ? columnsIn(text, wrapper) : {};
  if (chosen) {
    rows = new Rows(text, names);
    readRecords(text.slice(0, chosen.list.end), chosen.list, add);
    const message = `The rows are the list ${quote(chosen.name)}; the rest of the object was left out.`;
    if (!names && !options.sheet) notices.push({ code: 'other-sheets', message, option: 'sheet' });
  } else if (first) {
    add(first);
  }

  const lists = wrapper ? listsIn(wrapper).map(({ name }) => name) : [];
  const sheets =
    lists.length > 0 ? [...lists, WHOLE_DOCUMENT].map((name) => ({ name, hidden: false })) : [];
  return {
    grid: rows.builder.finish(),
    detected: { format, encoding, sheets, sheet: chosen?.name ?? sheets.at(-1)?.name },
    names: rows.hasArrays && rows.positions.size === 0 ? undefined : [...rows.positions.keys()],
    sparse: true,
    declared,
    notices,
    questions,
  };
}
