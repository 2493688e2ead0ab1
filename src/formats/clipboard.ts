import type { Column } from '../model/column.ts';
import type { Cell } from '../model/row.ts';
import { editableText, type CellContext } from './cells.ts';
import { quoteCell, splitRows } from './csv/split.ts';

/** Text that a spreadsheet would run as a formula, or that already has the guarding apostrophe. */
const FORMULA = /^'*\s*[=+\-@]/;

/** The cells of a copied range, as a rectangle. Empty rows and cells keep their places. */
export function parseRange(copied: string): string[][] {
  const text = copied.replace(/\r\n?/g, '\n').replace(/\n$/, '');
  const split = splitRows(text, '\t');
  // Spreadsheets leave a cell's own quotes bare unless it also has a tab or a line break.
  const rows =
    split.broken || text === '' ? text.split('\n').map((line) => line.split('\t')) : split.rows;
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  return rows.map((row) =>
    Array.from({ length: width }, (_, index) => {
      const cell = row[index] ?? '';
      return FORMULA.test(cell) ? cell.replace(/^'/, '') : cell;
    }),
  );
}

/** Cells as the tab-separated text that spreadsheets paste. */
export function writeRange(
  rows: (Cell | undefined)[][],
  columns: Pick<Column, 'type' | 'format'>[],
  context: CellContext,
): string {
  const lines = rows.map((row) =>
    columns.map((column, index) => {
      const text = editableText(row[index], column, context);
      const guarded = column.type === 'text' && FORMULA.test(text) ? `'${text}` : text;
      return /[\t\r\n]|^[ =]*"/.test(guarded) ? quoteCell(guarded) : guarded;
    }),
  );
  const text = lines.map((cells) => cells.join('\t')).join('\n');
  // A last line break is taken as the end of a row, so a blank last row needs one of its own.
  return text.endsWith('\n') ? `${text}\n` : text;
}
