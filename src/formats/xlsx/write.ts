import { TextReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { isTemporal, type ColumnDraft } from '../../model/column.ts';
import { formatCount } from '../../model/format.ts';
import type { Cell } from '../../model/row.ts';
import { DAY } from '../../model/zone.ts';
import { encode } from '../bytes.ts';
import { FormatError } from '../errors.ts';
import type { Chunks, ExportContent } from '../types.ts';
import { EXCEL_EPOCH } from '../values/date.ts';
import { fromWallClock, toWallClock } from '../values/zone.ts';
import {
  FIRST_COLUMN_STYLE,
  fixedParts,
  HEADER_STYLE,
  MAIN_NAMESPACE,
  SHEET_PATH,
  XML_START,
} from './parts.ts';
import { escapeText } from './strings.ts';

/** Excel's limits, less the header's row. */
const MAX_ROWS = 1_048_575;
const MAX_CHARACTERS = 32_767;
/** 1 March 1900: spreadsheet programs disagree about the days before it. */
const FIRST_SERIAL = 61;

function tooLarge(problem: string): FormatError {
  return new FormatError({ code: 'too-large', problem, advice: 'Export CSV or JSON instead.' });
}

function checkRowCount(count: number): void {
  if (count <= MAX_ROWS) return;
  throw tooLarge(
    `A sheet holds at most ${formatCount(MAX_ROWS, 'row')} under its header, and this data has more.`,
  );
}

function columnLetters(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : columnLetters(Math.floor(index / 26) - 1) + last;
}

/** Undefined for a moment that a serial would not bring back, which is written as text. */
function serialOf(cell: string, timeZone: string): number | undefined {
  const instant = Date.parse(cell);
  const wallClock = toWallClock(instant, timeZone);
  const serial = (wallClock - EXCEL_EPOCH) / DAY;
  return serial >= FIRST_SERIAL && fromWallClock(wallClock, timeZone) === instant
    ? serial
    : undefined;
}

/** The end of a cell's tag. A string cell is never run as a formula, whatever it starts with. */
function cellXml(cell: string | number | boolean, line: number): string {
  if (typeof cell === 'number') return `><v>${cell}</v></c>`;
  if (typeof cell === 'boolean') return ` t="b"><v>${Number(cell)}</v></c>`;
  if (cell.length > MAX_CHARACTERS) {
    throw tooLarge(
      `A cell holds at most ${formatCount(MAX_CHARACTERS, 'character')}, and one in row ${line} has more.`,
    );
  }
  const space = cell === cell.trim() ? '' : ' xml:space="preserve"';
  return ` t="inlineStr"><is><t${space}>${escapeText(cell)}</t></is></c>`;
}

function rowWriter({ columns, timeZone }: ExportContent): (row: Cell[], line: number) => string {
  const letters = columns.map((_, index) => columnLetters(index));
  return (row, line) => {
    let xml = `<row r="${line}">`;
    for (const [index, { type }] of columns.entries()) {
      const cell = row[index];
      if (cell == null) continue;
      const dated = line > 1 && isTemporal(type) && typeof cell === 'string';
      const serial = dated ? serialOf(cell, type === 'date' ? 'UTC' : timeZone) : undefined;
      const style = line > 1 ? FIRST_COLUMN_STYLE + index : HEADER_STYLE;
      xml += `<c r="${letters[index]}${line}" s="${style}"${cellXml(serial ?? cell, line)}`;
    }
    return `${xml}</row>`;
  };
}

function columnXml({ name, type }: ColumnDraft, index: number): string {
  const width = Math.min(
    Math.max(name.length + 2, type === 'datetime' || type === 'text' ? 20 : 14),
    50,
  );
  return `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`;
}

async function* sheetChunks(content: ExportContent): AsyncGenerator<Uint8Array> {
  const rowXml = rowWriter(content);
  const frozenHeader =
    '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>';
  const widths = content.columns.map(columnXml).join('');
  yield encode(
    `${XML_START}<worksheet ${MAIN_NAMESPACE}>${frozenHeader}${widths && `<cols>${widths}</cols>`}<sheetData>`,
  );
  let line = 1;
  yield encode(
    rowXml(
      content.columns.map(({ name }) => name),
      line,
    ),
  );
  for await (const rows of content.batches) {
    checkRowCount(line - 1 + rows.length);
    yield encode(rows.map((row) => rowXml(row, ++line)).join(''));
  }
  yield encode('</sheetData></worksheet>');
}

function streamOf(chunks: AsyncGenerator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
}

export async function* write(content: ExportContent): Chunks {
  checkRowCount(content.rowCount);
  // Compressed, the largest workbook is some tens of megabytes, so the output can be gathered.
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const output = new WritableStream<Uint8Array>({
    write: (chunk) => void chunks.push(chunk.slice()),
  });
  const zip = new ZipWriter(output, {
    useWebWorkers: false,
    zip64: false,
    extendedTimestamp: false,
  });
  for (const [path, xml] of Object.entries(fixedParts(content))) {
    await zip.add(path, new TextReader(XML_START + xml));
  }
  await zip.add(SHEET_PATH, streamOf(sheetChunks(content)));
  await zip.close();
  yield* chunks;
}
