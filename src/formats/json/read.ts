import * as z from 'zod/mini';
import { declaredColumnSchema, parseDeclaration } from '../declaration.ts';
import { decode, readText } from '../encoding.ts';
import { noSuchSheet, quote } from '../errors.ts';
import type { ParsedFile } from '../grid.ts';
import { nameKey } from '../names.ts';
import { WHOLE_DOCUMENT, type ReadOptions } from '../options.ts';
import type { OnProgress } from '../types.ts';
import { readRecords, type JsonRecord, type List } from './records.ts';
import { isList, listText, Rows } from './rows.ts';

interface NamedList {
  name: string;
  list: List;
}

/** The lists in a lone object that could be its rows, longest first. */
function listsIn({ keys, values }: JsonRecord): NamedList[] {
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
  lists: NamedList[],
  options: ReadOptions,
): NamedList | undefined {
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
function columnsIn(
  text: string,
  { keys, values }: JsonRecord,
): Pick<ParsedFile, 'names' | 'declared'> {
  const list = values[keys.indexOf('columns')];
  const written = isList(list) ? listText(text, list) : '';
  const columns = parseDeclaration(written, z.array(declaredColumnSchema));
  if (columns) return { names: columns.map(({ name }) => name), declared: { columns } };
  return { names: parseDeclaration(written, z.array(z.string())) };
}

/** Python writes these bare. Quoted, they are read as they would be in a CSV file. */
function withQuotedNonNumbers(text: string): string {
  if (!/[:,[]\s*-?(?:NaN|Infinity)\s*[,\]}]/.test(text)) return text;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?(?:NaN|Infinity))/g, (whole, word?: string) =>
    word ? `"${word}"` : whole,
  );
}

/** The one object, if that is all there is; `[{paging}, [rows]]` counts as one. */
function wrapperOf([first, second, third]: JsonRecord[]): JsonRecord | undefined {
  if (first?.kind !== 'object' || third) return undefined;
  if (!second) return first.listed ? undefined : first;
  if (second.kind !== 'array' || !isList(second.values[0])) return undefined;
  const { offset, line, end } = second;
  return { ...first, keys: ['1'], values: [{ offset, line, end, holds: 'object' }] };
}

/** Reads the records. The first two wait, since they may turn out to be a wrapper. */
function readDocument(text: string, rows: Rows): { wrapper?: JsonRecord; lines: boolean } {
  let waiting: JsonRecord[] | undefined = [];
  const count = readRecords(text, { offset: 0, line: 1 }, (record) => {
    if (!waiting) return rows.add(record);
    if (waiting.push(record) < 3) return;
    for (const held of waiting) rows.add(held);
    waiting = undefined;
  });
  const wrapper = count === 1 ? wrapperOf(waiting ?? []) : undefined;
  if (!wrapper) for (const held of waiting ?? []) rows.add(held);
  return { wrapper, lines: count > 1 };
}

export function read(file: Uint8Array, options: ReadOptions, onProgress?: OnProgress): ParsedFile {
  const { bytes, encoding, notices = [], questions } = readText(file, options.encoding);
  const text = withQuotedNonNumbers(decode(bytes));
  const rows = new Rows(text, onProgress);
  const { wrapper, lines } = readDocument(text, rows);

  const format = lines || options.format === 'ndjson' ? 'ndjson' : 'json';
  const lists = wrapper && format === 'json' ? listsIn(wrapper) : [];
  const chosen = wrapper && chooseList(wrapper, lists, options);
  const { names, declared } = chosen ? columnsIn(text, wrapper) : {};
  if (chosen) {
    for (const name of names ?? []) rows.positionOf(name, wrapper.line);
    readRecords(text.slice(0, chosen.list.end), chosen.list, (record) => rows.add(record));
    const message = `The rows are the list ${quote(chosen.name)}; the rest of the JSON was left out.`;
    if (!names && !options.sheet) notices.push({ code: 'other-sheets', message, option: 'sheet' });
  } else if (wrapper) {
    rows.add(wrapper);
  }

  const sheets = lists.length > 0 ? [...lists.map(({ name }) => name), WHOLE_DOCUMENT] : [];
  return {
    grid: rows.builder.finish(),
    detected: {
      format,
      encoding,
      sheets: sheets.map((name) => ({ name, hidden: false })),
      sheet: chosen?.name ?? sheets.at(-1),
    },
    names: names ? [...rows.positions.keys()] : rows.names(),
    sparse: true,
    declared,
    notices,
    questions,
  };
}
