import type { Cell } from '../../model/row.ts';
import { encode } from '../bytes.ts';
import type { Chunks, ExportContent } from '../types.ts';
import { localTimeText } from '../values/zone.ts';
import { quoteCell } from './split.ts';

/** Without it, Excel takes UTF-8 for the system's legacy encoding. */
const BYTE_ORDER_MARK = '\ufeff';

/** A spreadsheet would run these as formulas, quoted or not; an apostrophe keeps them text. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

function cellText(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  // Semicolons and tabs too: where they are the separator, a formula could start after one.
  return /[",;|\t\r\n]/.test(text) ? quoteCell(text) : text;
}

export function lineOf(row: Cell[]): string {
  return `${row.map(cellText).join(',')}\r\n`;
}

export async function* write({ columns, batches, timeZone }: ExportContent): Chunks {
  const onLocalClock = (cell: Cell, index: number): Cell =>
    typeof cell === 'string' && columns[index]?.type === 'datetime'
      ? localTimeText(cell, timeZone)
      : cell;
  yield encode(BYTE_ORDER_MARK + lineOf(columns.map(({ name }) => name)));
  for await (const rows of batches)
    yield encode(rows.map((row) => lineOf(row.map(onLocalClock))).join(''));
}
