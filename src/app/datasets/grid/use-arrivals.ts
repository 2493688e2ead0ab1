import { useState } from 'react';
import type { RowId } from '../../../model/row.ts';
import type { OwnWrites } from './own-writes.ts';
import type { Sheet } from './use-sheet.ts';

const NONE: ReadonlySet<RowId> = new Set();

/** The rows that someone else has just added to the window, as opposed to scrolled or sorted in. */
export function useArrivals(sheet: Sheet, total: number, ownWrites: OwnWrites): ReadonlySet<RowId> {
  const { rows, offset, status } = sheet;
  const [seen, setSeen] = useState({ rows, offset, total, arrivals: NONE });
  if (seen.rows === rows) return seen.arrivals;

  let arrivals = offset === seen.offset && status === 'current' ? seen.arrivals : NONE;
  if (total > seen.total && offset === seen.offset) {
    const known = new Set(seen.rows.map(([id]) => id));
    arrivals = new Set(
      rows.map(([id]) => id).filter((id) => !known.has(id) && !ownWrites.touches(id)),
    );
  }
  setSeen({ rows, offset, total, arrivals });
  return arrivals;
}
