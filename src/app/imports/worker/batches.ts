import type { ColumnId } from '../../../model/column.ts';
import type { Cell, Cells } from '../../../model/row.ts';
import type { Batch } from '../../../sync/run-import.ts';

const BATCH_ROWS = 5000;
const BATCH_CHARACTERS = 2_000_000;
const RANGE_ROWS = 1000;

/** Reads any number of rows a range at a time, so that only that many are ever typed at once. */
export function* eachRow<Row>(
  rowCount: number,
  read: (start: number, end: number) => Row[],
): Generator<Row> {
  for (let start = 0; start < rowCount; start += RANGE_ROWS) yield* read(start, start + RANGE_ROWS);
}

export function cellsById(ids: ColumnId[], row: (Cell | undefined)[]): Cells {
  const cells: Cells = {};
  for (const [position, id] of ids.entries()) {
    if (row[position] !== undefined) cells[id] = row[position];
  }
  return cells;
}

export function* batchesOf<Row>(
  rows: Iterable<Row>,
  rowCount: number,
  toRecord: (row: Row) => object,
): Generator<Batch, undefined> {
  let parts: string[] = [];
  let characters = 0;
  let done = 0;
  for (const row of rows) {
    const part = JSON.stringify(toRecord(row));
    parts.push(part);
    characters += part.length;
    done += 1;
    if (done < rowCount && parts.length < BATCH_ROWS && characters < BATCH_CHARACTERS) continue;
    yield { rows: `[${parts.join(',')}]`, progress: done / rowCount };
    parts = [];
    characters = 0;
  }
}
