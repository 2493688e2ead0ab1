import type { Column } from '../../../model/column.ts';
import { formatCell } from '../../../model/format.ts';
import type { CellDifference } from '../../../model/import.ts';
import type { Cell, Cells } from '../../../model/row.ts';

const EXAMPLE_CELLS = 5;

/** Puts examples of what will change into words. */
export interface Wording {
  row: (cells: Cells) => string;
  change: (change: CellDifference) => string;
}

export function wordingFor(columns: Column[], key: Column[], timeZone: string): Wording {
  const show = (cell: Cell | undefined, column: Column): string =>
    formatCell(cell, column, timeZone);
  const some = (cells: Cells, among: Column[]): string =>
    among
      .map((column) => show(cells[column.id], column))
      .filter(Boolean)
      .slice(0, EXAMPLE_CELLS)
      .join(' · ');
  return {
    row: (cells) => some(cells, columns),
    change({ row, column: id, after }) {
      const column = columns.find((it) => it.id === id);
      if (!column) return some(row, key);
      const outcome = after === undefined ? 'removed' : show(after, column) || 'blank';
      const name = some(row, key.length > 0 ? key : columns.slice(0, 1));
      return `${name}: ${column.name} ${show(row[id], column) || 'blank'} → ${outcome}`;
    },
  };
}
