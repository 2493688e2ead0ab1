import { decode } from '../bytes.ts';
import { readText } from '../encoding.ts';
import { noSuchSheet, quote } from '../errors.ts';
import type { ParsedFile } from '../grid.ts';
import { WHOLE_DOCUMENT, type ReadOptions } from '../options.ts';
import type { OnProgress } from '../types.ts';
import { chooseTable } from './choose.ts';
import { readRecords, type JsonRecord } from './records.ts';
import { isList, Rows } from './rows.ts';
import { describedTable, tablesIn, type InnerTable } from './shapes.ts';

function tableFor(
  record: JsonRecord,
  tables: InnerTable[],
  { sheet, known }: ReadOptions,
): InnerTable | undefined {
  if (sheet === undefined) return chooseTable(record, tables, known);
  if (sheet === WHOLE_DOCUMENT) return undefined;
  const chosen = tables.find(({ name }) => name === sheet);
  if (!chosen)
    throw noSuchSheet(
      sheet,
      tables.map(({ name }) => name),
    );
  return chosen;
}

/** Python writes these bare. Quoted, they are read as they would be in a CSV file. */
function withQuotedNonNumbers(text: string): string {
  if (!/[:,[]\s*-?(?:NaN|Infinity)\s*[,\]}]/.test(text)) return text;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?(?:NaN|Infinity))/g, (whole, word?: string) =>
    word ? `"${word}"` : whole,
  );
}

/** The one object, if that is all there is; `[{paging}, [rows]]` counts as one. */
function wrapperOf(text: string, [first, second, third]: JsonRecord[]): JsonRecord | undefined {
  if (first?.kind !== 'object' || third) return undefined;
  if (!second) return first.listed && !describedTable(text, first) ? undefined : first;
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
  const wrapper = count === 1 ? wrapperOf(text, waiting ?? []) : undefined;
  if (!wrapper) for (const held of waiting ?? []) rows.add(held);
  return { wrapper, lines: count > 1 };
}

export function read(file: Uint8Array, options: ReadOptions, onProgress?: OnProgress): ParsedFile {
  const { bytes, encoding, notices = [], questions } = readText(file, options.encoding);
  const text = withQuotedNonNumbers(decode(bytes));
  const rows = new Rows(text, options.known?.map(({ name }) => name) ?? [], onProgress);
  const { wrapper, lines } = readDocument(text, rows);

  const format = lines || options.format === 'ndjson' ? 'ndjson' : 'json';
  const tables = wrapper && format === 'json' ? tablesIn(text, wrapper) : [];
  const chosen = wrapper && tableFor(wrapper, tables, options);
  const { names, declared } = chosen ?? {};
  const offered = tables.filter((it) => it === chosen || (it.isLikely && it.size > 0));
  if (chosen) {
    for (const name of names ?? []) rows.positionOf(name, wrapper.line);
    chosen.read((record) => rows.add(record));
    const message = `The rows are ${chosen.form === 'list' ? 'the list' : 'in'} ${quote(chosen.name)}; the rest of the JSON was left out.`;
    if (!names && !options.sheet && chosen.path.length > 0)
      notices.push({ code: 'other-sheets', message, option: 'sheet' });
  } else if (wrapper) {
    rows.add(wrapper);
    const message = `The object was read as one row. To have a row for each of ${quote(offered[0]?.name ?? '')} instead, choose that.`;
    if (offered.length > 0 && !options.sheet)
      notices.push({ code: 'other-sheets', message, option: 'sheet' });
  }

  const sheets =
    offered.length > 0 ? [...new Set(offered.map(({ name }) => name)), WHOLE_DOCUMENT] : [];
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
    dependsOnKnown: tables.length > 0 || rows.hasNulls,
    declared,
    notices,
    questions,
  };
}
