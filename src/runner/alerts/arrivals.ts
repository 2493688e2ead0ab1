import type { Finding } from '../../client/alerts/finding.ts';
import type { Column } from '../../model/column.ts';
import { formatCell } from '../../model/format.ts';
import type { Cells, RowId } from '../../model/row.ts';
import { shortened } from '../destinations/text.ts';

const SHOWN_CELLS = 6;
const LONGEST_CELL = 80;

type Prints = Map<RowId, number>;

export interface RowChanges {
  put: [id: RowId, print: number][];
  remove: RowId[];
  /** Those that did not meet the condition before, under this id or another. */
  arrived: RowId[];
}

/**
 * A replace gives every row a new id, so one that left as its twin came is the same row.
 * Prints of other columns cannot be compared, and then only the rows beyond those that left are new.
 */
export function compareRows(known: Prints, present: Prints, areComparable: boolean): RowChanges {
  const remove = [...known.keys()].filter((id) => !present.has(id));
  const left = new Map<number, number>();
  for (const id of remove) left.set(known.get(id)!, (left.get(known.get(id)!) ?? 0) + 1);

  const put = [...present].filter(([id, print]) => known.get(id) !== print);
  const arrived: RowId[] = [];
  for (const [id, print] of put) {
    if (known.has(id)) continue;
    if (left.get(print)) left.set(print, left.get(print)! - 1);
    else arrived.push(id);
  }
  const unmatched = areComparable ? 0 : [...left.values()].reduce((sum, count) => sum + count, 0);
  return { put, remove, arrived: arrived.sort((a, b) => a - b).slice(unmatched) };
}

/** "Deal: Acme · Amount: $12,000". */
export function describeRow(cells: Cells, columns: readonly Column[], timeZone: string): Finding {
  const filled = columns.filter(({ id }) => cells[id] != null).slice(0, SHOWN_CELLS);
  const parts = filled.map(
    (it) => `${it.name}: ${shortened(formatCell(cells[it.id], it, timeZone), LONGEST_CELL)}`,
  );
  const data = filled.map(({ id, name }) => {
    const cell = cells[id];
    return [name, typeof cell === 'string' ? shortened(cell, LONGEST_CELL) : cell] as const;
  });
  const text = parts.join(' · ') || 'An empty row';
  return { seen: 'met', label: '', text, data: Object.fromEntries(data) };
}
