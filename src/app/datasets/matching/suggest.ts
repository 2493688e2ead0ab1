import type { Column, ColumnId } from '../../../model/column.ts';
import { matchKey } from '../../../model/match-key.ts';
import type { Cell, Row } from '../../../model/row.ts';

export type Pair = [own: ColumnId, theirs: ColumnId];

/** A dataset's columns and its first rows. */
export interface Sample {
  columns: readonly Column[];
  key: readonly ColumnId[];
  rows: readonly Row[];
}

/** A name in common counts for as much as half of the values in common. */
const NAMESAKE = 0.5;

/** A key may have a few duplicates, which the preview then names. */
const MOSTLY = 0.75;

function keysIn({ rows }: Sample, id: ColumnId): Set<Cell> {
  return new Set(rows.flatMap(([, cells]) => matchKey(cells[id] ?? null) ?? []));
}

/** Pairs of columns that seem to hold the same things, the likeliest first. */
export function likelyPairs(own: Sample, theirs: Sample): Pair[] {
  const ownKeys = new Map(own.columns.map(({ id }) => [id, [...keysIn(own, id)]]));
  const scored = theirs.columns.flatMap((their) => {
    const known = keysIn(theirs, their.id);
    return own.columns
      .filter(({ type, lookup }) => type === their.type && lookup?.column !== their.id)
      .map(({ id, name, type }) => {
        const keys = ownKeys.get(id)!;
        const shared = keys.filter((key) => known.has(key)).length / (keys.length || 1);
        const isNamesake = matchKey(name) === matchKey(their.name);
        // Any two columns of small numbers, or of yes and no, have values in common.
        const weight = type === 'text' || isNamesake || theirs.key.includes(their.id) ? 1 : 0.4;
        const score =
          shared * weight + (isNamesake && (shared > 0 || type === 'text') ? NAMESAKE : 0);
        return { pair: [id, their.id] as Pair, score };
      });
  });

  const pairs: Pair[] = [];
  for (const { pair, score } of scored.sort((a, b) => b.score - a.score)) {
    const isFree = pairs.every((it) => it[0] !== pair[0] && it[1] !== pair[1]);
    if (isFree && score >= (pairs.length === 0 ? 0.3 : NAMESAKE)) pairs.push(pair);
  }
  return pairs;
}

/** The fewest likely pairs that tell the other dataset's rows apart, or else the likeliest. */
export function suggestLookupKey(own: Sample, theirs: Sample): Pair[] {
  const pairs = likelyPairs(own, theirs);
  const byKey = pairs.filter(([, id]) => theirs.key.includes(id));
  if (byKey.length > 0 && byKey.length === theirs.key.length) return byKey;

  const distinct = (some: Pair[]): number =>
    new Set(
      theirs.rows.map(([, cells]) =>
        JSON.stringify(some.map(([, id]) => matchKey(cells[id] ?? null))),
      ),
    ).size;
  const [best] = pairs.toSorted((a, b) => distinct([b]) - distinct([a]));
  const chosen = best ? [best] : [];
  for (const pair of pairs) if (distinct([...chosen, pair]) > distinct(chosen)) chosen.push(pair);
  return distinct(chosen) >= theirs.rows.length * MOSTLY ? chosen : chosen.slice(0, 1);
}
