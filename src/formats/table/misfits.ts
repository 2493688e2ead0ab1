import { lineOf } from '../csv/line.ts';
import { textOf } from '../grid.ts';
import type { Misfit } from '../types.ts';
import { TYPE_NOUNS } from '../values/read-value.ts';
import { shapeOf } from '../values/shape.ts';
import type { ColumnPlan } from './columns.ts';
import type { Frame } from './frame.ts';
import { misfitTest } from './typing.ts';

export function listMisfits(frame: Frame, plans: ColumnPlan[], limit = Infinity): Misfit[] {
  const checks = plans.flatMap(({ column, position, spelling }) => {
    const { type, misfits } = column.nearly ?? column;
    const isMisfit = misfitTest(type, spelling, column.typedBy === 'dataset');
    return misfits.count > 0 ? { column: column.name, type, position, isMisfit } : [];
  });
  const found: Misfit[] = [];
  for (const index of checks.length > 0 ? frame.rows : []) {
    const row = frame.grid.row(index) ?? [];
    for (const { column, type, position, isMisfit } of checks) {
      const cell = row[position];
      const value = textOf(cell);
      if (value === '' || !isMisfit(shapeOf(typeof cell === 'number' ? cell : value))) continue;
      if (found.push({ ...frame.placeOf(index, position), column, type, value }) >= limit)
        return found;
    }
  }
  return found;
}

/** A list to correct the file by. */
export function misfitsCsv(misfits: Misfit[]): string {
  const isStack = misfits.some(({ sheet }) => sheet !== undefined);
  const rows = [
    ['Sheet', 'Row', 'Column', 'Value', 'Expected'],
    ...misfits.map((it) => [it.sheet ?? '', it.row, it.column, it.value, TYPE_NOUNS[it.type]]),
  ];
  return rows.map((row) => lineOf(row.slice(isStack ? 0 : 1))).join('');
}
