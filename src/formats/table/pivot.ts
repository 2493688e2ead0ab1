import type { Grid, RawRow } from '../grid.ts';
import { Sums, type NumberColumn } from './sums.ts';

const LONGEST_GROUP = 500;

/**
 * A pivot table puts each group's sum above its members, with nothing to mark it. Finds those rows,
 * provided that every row is in such a group and that what is left makes the grand total.
 */
export function groupHeads(
  grid: Grid,
  rows: number[],
  total: number,
  numbers: NumberColumn[],
): number[] {
  const rowAt = (index: number | undefined): RawRow => grid.row(index ?? -1) ?? [];
  const membersAfter = (head: number): number => {
    const sums = new Sums(numbers);
    const start = sums.mark();
    for (const [at, index] of rows.slice(head + 1, head + LONGEST_GROUP).entries()) {
      sums.add(rowAt(index));
      const verdict = sums.judge(rowAt(rows[head]), start);
      if (verdict.sums > 0 && verdict.sums === verdict.figures) return at + 1;
    }
    return 0;
  };

  const heads: number[] = [];
  const sums = new Sums(numbers);
  const start = sums.mark();
  for (let at = 0; at < rows.length;) {
    const members = membersAfter(at);
    if (members === 0) return [];
    heads.push(rows[at]!);
    sums.add(rowAt(rows[at]));
    at += members + 1;
  }
  const verdict = sums.judge(rowAt(total), start);
  return verdict.sums === verdict.figures && heads.length * 2 < rows.length ? heads : [];
}
