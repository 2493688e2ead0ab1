import type { Page } from '../contract.ts';

/** Up to this size a table is read whole, so that no status or row of totals is missed. */
const WHOLE = { rows: 30_000, cells: 200_000 };
const RUNS = 20;
const RUN_ROWS = 100;

/**
 * The rows to choose a starter board by. A large table's come in runs from its start to its end,
 * since a sorted one begins with one category only.
 */
export function samplePages(rowCount: number, columnCount: number): Page[] {
  const mostRows = Math.max(Math.min(WHOLE.rows, WHOLE.cells / columnCount), RUNS * RUN_ROWS);
  if (rowCount <= mostRows) return [{ offset: 0, limit: rowCount }];
  return Array.from({ length: RUNS }, (_, run) => ({
    offset: Math.floor((run * (rowCount - RUN_ROWS)) / (RUNS - 1)),
    limit: RUN_ROWS,
  }));
}
