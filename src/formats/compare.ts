import type { ColumnType } from '../model/column.ts';
import type { Cell } from '../model/row.ts';
import type { Table } from './types.ts';

const COMPARED_ROWS = 1000;

export interface ColumnEffect {
  name: string;
  types: { before: ColumnType; after: ColumnType };
  /** The first value that comes out differently, if one of the first thousand rows has any. */
  example?: { line: number; before: Cell; after: Cell };
}

/** What a change of options does to a table. */
export interface Effect {
  /** Negative when rows go. */
  rowsGained: number;
  columnsGained: string[];
  columnsLost: string[];
  changed: ColumnEffect[];
}

/** A line that gives several rows stands for its first. */
function rowsByLine(table: Table): Map<number, Cell[]> {
  const rows = new Map<number, Cell[]>();
  for (const [index, row] of table.rows(0, COMPARED_ROWS).entries()) {
    if (!rows.has(table.line(index))) rows.set(table.line(index), row);
  }
  return rows;
}

/** Compares two readings of one file, the second from `before.reread`. */
export function compareReadings(before: Table, after: Table): Effect {
  const [oldRows, newRows] = [rowsByLine(before), rowsByLine(after)];
  const onlyIn = (table: Table, other: Table): string[] =>
    table.columns
      .filter(({ source }) => !other.columns.some((it) => it.source === source))
      .map(({ name }) => name);

  const changed = after.columns.flatMap(({ name, source, type }, position): ColumnEffect[] => {
    const oldPosition = before.columns.findIndex((column) => column.source === source);
    const old = before.columns[oldPosition];
    if (!old) return [];
    const example = [...newRows]
      .filter(([line]) => oldRows.has(line))
      .map(([line, row]) => ({
        line,
        before: oldRows.get(line)?.[oldPosition] ?? null,
        after: row[position] ?? null,
      }))
      .find((values) => values.before !== values.after);
    return example || old.type !== type
      ? [{ name, types: { before: old.type, after: type }, example }]
      : [];
  });
  return {
    rowsGained: after.rowCount - before.rowCount,
    columnsGained: onlyIn(after, before),
    columnsLost: onlyIn(before, after),
    changed,
  };
}
