import type { ColumnId } from '../../model/column.ts';
import type { Cell, Row } from '../../model/row.ts';
import { rowsByValue, sumOf } from './profile.ts';

const SURELY_TOTAL = /^((grand |sub-?)?totals?|world)$/i;
const MAYBE_TOTAL = /\b(sub)?totals?\b|^(all|overall|world)\b/i;
const TOLERANCE = 0.02;
const FEWEST_GROUPS = 10;

/** Rows such as "Total" or "World", which sum up others. */
export interface SummaryRows {
  column: ColumnId;
  values: Cell[];
  /** Whether the other rows add up to them. If not, those may overlap too, as regions do. */
  areExact: boolean;
}

/** A name such as "All Saints" is not enough: the arithmetic must agree. */
export function summaryRows(
  rows: readonly Row[],
  columns: ColumnId[],
  measure: ColumnId,
): SummaryRows | undefined {
  for (const column of columns) {
    const named = [...rowsByValue(rows, column)].filter(([key]) => MAYBE_TOTAL.test(String(key)));
    if (named.length === 0) continue;
    const values = named.map(([key]) => key);
    const sums = named.map(([, group]) => sumOf(group, measure));
    const together = sums.reduce((a, b) => a + b);
    const rest = sumOf(rows, measure) - together;
    // Subtotals come to the rest once, and with a grand total twice.
    const areExact = [together, together / 2].some(
      (sum) => Math.abs(sum - rest) < TOLERANCE * Math.abs(rest),
    );
    if (areExact || values.some((key) => SURELY_TOTAL.test(String(key))))
      return { column, values, areExact };
  }
  return undefined;
}

/** Whether a number is copied onto each of a thing's rows, as an order's total is onto its lines. */
export function isRepeated(
  rows: readonly Row[],
  things: ColumnId[],
  measure: ColumnId,
  time: ColumnId | undefined,
): boolean {
  const distinct = rowsByValue(rows, measure).size;
  // The same amount on another day is another payment.
  const fixed = time ? [measure, time] : [measure];
  return things.some((thing) => {
    const groups = [...rowsByValue(rows, thing).values()];
    return (
      groups.length >= FEWEST_GROUPS &&
      groups.flat().length >= 1.3 * groups.length &&
      distinct >= groups.length / 2 &&
      groups.every((group) =>
        group.every(([, cells]) => fixed.every((id) => cells[id] === group[0]?.[1][id])),
      )
    );
  });
}
