import { compareTexts } from '../../engine/order/text-order.ts';
import { add } from '../../model/decimal.ts';
import { MAX_MARKS, type Mark } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { TargetPlan } from './plan.ts';

/** Blanks come last either way. */
function compareCells(a: Cell | undefined, b: Cell | undefined, descending: boolean): number {
  if (a == null || b == null) return Number(a == null) - Number(b == null);
  const order = typeof a === 'string' ? compareTexts(a, String(b)) : Number(a) - Number(b);
  return descending ? -order : order;
}

/** Orders groups and keeps the top as the engine would have, or by how they stand. */
export function rank(
  marks: Mark[],
  { asked, settings }: TargetPlan,
): [shown: Mark[], rest: Mark[]] {
  const { by = 'key', descending = false } = asked.order ?? {};
  const { rankBy } = settings;
  const score = ({ standing, values }: Mark): Cell | undefined =>
    rankBy ? standing?.[rankBy] : values[0];
  const greatestFirst = by === 'key' || descending;
  const byKey = (a: Mark, b: Mark): number => compareCells(a.key, b.key, false);
  const byScore = (a: Mark, b: Mark): number =>
    compareCells(score(a), score(b), greatestFirst) ||
    compareCells(a.values[0], b.values[0], greatestFirst) ||
    byKey(a, b);

  const ranked = marks.toSorted(byScore);
  const shown = ranked.splice(0, asked.groupBy[0]?.top ?? MAX_MARKS);
  const blankLast = (a: Mark, b: Mark): number => Number(a.key === null) - Number(b.key === null);
  return [shown.sort(by === 'key' ? byKey : blankLast), ranked];
}

function sum(lists: (Cell[] | null | undefined)[], length: number): Cell[] {
  return Array.from({ length }, (_, index) => {
    const numbers = lists.map((it) => it?.[index]).filter((it) => typeof it === 'number');
    return numbers.length > 0 ? numbers.reduce(add) : null;
  });
}

/** The groups that a top left out, as one. Only for measures that add up. */
export function otherOf(rest: Mark[]): Mark {
  const [{ values, bySeries }] = rest as [Mark];
  return {
    key: null,
    other: true,
    values: sum(
      rest.map((it) => it.values),
      values.length,
    ),
    bySeries: bySeries?.map((_, series) =>
      sum(
        rest.map((it) => it.bySeries?.[series]),
        values.length,
      ),
    ),
  };
}
