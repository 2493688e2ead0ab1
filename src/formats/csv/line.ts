import type { Cell } from '../../model/row.ts';
import { quoteCell } from './split.ts';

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
