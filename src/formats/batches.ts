import type { Column, ColumnId } from '../model/column.ts';
import type { Batch, ImportMode } from '../model/import.ts';
import type { Cells } from '../model/row.ts';
import { matchColumns } from './match.ts';
import type { Table } from './types.ts';

/** Keeps each statement to a fraction of a second, so that edits get their turn between them. */
const BATCH_CHARACTERS = 1_500_000;
export const BATCH_ROWS = 10_000;
/** Changing a row takes the database several times as long as adding one. */
const PATCH_ROWS = 4000;
const FIRST_SLICE_ROWS = 16;

/** For each of a table's columns, the dataset's column that takes its values, if any does. */
export type ColumnIds = (ColumnId | undefined)[];

export function columnIdsByName(table: Table, columns: Column[]): ColumnIds {
  const { same } = matchColumns(table.columns, columns);
  return table.columns.map((column) => same.find(({ file }) => file === column)?.dataset.id);
}

/** Rows as the database takes them. Only a patch needs its blanks, which clear cells. */
export function cellsOf(
  table: Table,
  ids: ColumnIds,
  isPatch: boolean,
  start = 0,
  end = table.rowCount,
): Cells[] {
  return table.patches(start, end).map((row) => {
    const cells: Cells = {};
    for (let position = 0; position < ids.length; position++) {
      const [id, cell] = [ids[position], row[position]];
      if (id && cell !== undefined && (isPatch || cell !== null)) cells[id] = cell;
    }
    return cells;
  });
}

/** Batches are built of growing slices, so that one stays bounded however wide its rows are. */
export function* inBatches(
  rowCount: number,
  read: (start: number, end: number) => object[],
  batchRows = BATCH_ROWS,
): Generator<Batch, undefined> {
  for (let row = 0; row < rowCount;) {
    const limit = Math.min(row + batchRows, rowCount);
    const slices: string[] = [];
    let room = BATCH_CHARACTERS;
    for (let size = FIRST_SLICE_ROWS; row < limit && room > 0;) {
      const end = Math.min(row + size, limit);
      const slice = read(row, end)
        .map((cells) => JSON.stringify(cells))
        .join('\n');
      slices.push(slice);
      room -= slice.length;
      size = Math.min(size * 4, 1024, Math.ceil((size * room) / slice.length));
      row = end;
    }
    yield { rows: slices.join('\n'), progress: row / rowCount };
  }
}

export function batchesOf(
  table: Table,
  ids: ColumnIds,
  mode: ImportMode,
  batchRows = isPatching(mode) ? PATCH_ROWS : BATCH_ROWS,
): Generator<Batch, undefined> {
  const read = (start: number, end: number): Cells[] =>
    cellsOf(table, ids, isPatching(mode), start, end);
  return inBatches(table.rowCount, read, batchRows);
}

function isPatching(mode: ImportMode): boolean {
  return mode === 'merge' || mode === 'mirror';
}
