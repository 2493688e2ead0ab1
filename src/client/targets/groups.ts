import { dequal } from 'dequal';
import { compareTexts } from '../../engine/order/text-order.ts';
import { add } from '../../model/decimal.ts';
import { matchKey } from '../../model/match-key.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Measure } from '../../model/query.ts';
import type { Quota } from '../../model/quotas.ts';
import { MAX_MARKS, type Mark, type SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { TargetPlan } from './plan.ts';

/** Gives each quota to one group. One that no group has makes a group with no rows, if `addsIdle`. */
export function joinOuter(
  { marks, series }: SummaryResult,
  quotas: Quota[],
  measures: Measure[],
  addsIdle: boolean,
): { marks: Mark[]; quotasOf: (mark: Mark) => Quota[] } {
  const byKey = new Map<Cell, Quota[]>();
  for (const quota of quotas) {
    const key = matchKey(quota.key);
    if (key !== null) byKey.set(key, [...(byKey.get(key) ?? []), quota]);
  }

  // Of two spellings, the sheet's own gets the quota.
  const owners = new Map<Cell, Cell>();
  for (const { key: spelling } of marks) {
    const key = matchKey(spelling);
    if (!owners.has(key) || byKey.get(key)?.[0]?.key === spelling) owners.set(key, spelling);
  }
  const idle = [...byKey]
    .filter(([key]) => addsIdle && !owners.has(key))
    .map(([, [quota]]): Mark => ({
      key: quota!.key,
      values: measures.map(({ op }) => (op === 'count' || op === 'distinct' ? 0 : null)),
      ...(series.length > 0 && { bySeries: series.map(() => null) }),
    }));
  return {
    marks: [...marks, ...idle],
    quotasOf({ key: spelling }) {
      const key = matchKey(spelling);
      return (owners.get(key) ?? spelling) === spelling ? (byKey.get(key) ?? []) : [];
    },
  };
}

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

/**
 * The groups that a top left out, as one. What does not add up is blank, unless the engine's own
 * `top` left out the same groups.
 */
export function otherOf(
  [shown, rest]: [Mark[], Mark[]],
  measures: Measure[],
  top: SummaryResult | undefined,
): Mark {
  const theirs = top?.marks.find((mark) => mark.other);
  const keysOf = (marks: Mark[] = []): Set<Cell> =>
    new Set(marks.flatMap((it) => (it.other ? [] : [it.key])));
  if (theirs && dequal(keysOf(shown), keysOf(top?.marks))) return theirs;

  const sum = (read: (mark: Mark) => Cell[] | null | undefined): Cell[] =>
    measures.map((measure, index) => {
      const numbers = rest.map((it) => read(it)?.[index]).filter((it) => typeof it === 'number');
      return isAdditive(measure) && numbers.length > 0 ? numbers.reduce(add) : null;
    });
  return {
    key: null,
    other: true,
    values: sum((it) => it.values),
    bySeries: rest[0]!.bySeries?.map((_, series) => sum((it) => it.bySeries?.[series])),
    ...(rest.some((it) => it.comparison) && {
      comparison: {
        current: sum((it) => it.comparison?.current),
        previous: sum((it) => it.comparison?.previous),
      },
    }),
  };
}
