import type { ColumnId } from '../../model/column.ts';
import type { Cell, Row } from '../../model/row.ts';
import { rowsByValue, sumOf, type Profile } from './profile.ts';

const SURELY_TOTAL = /^((grand |sub-?)?totals?|world)$/i;
const MAYBE_TOTAL = /\b(sub)?totals?\b|^(all|overall|world)\b/i;
/** As statistical agencies list them among the countries. */
const GROUP_OF_COUNTRIES = new RegExp(
  [
    String.raw`\b(world|income|dividend|countries|small states|ida|ibrd|oecd|asia|europe|european union)\b`,
    String.raw`^(africa( eastern| western| \(|$)|sub-saharan|middle east|(north|south|latin) america|americas|oceania)`,
    '^(euro area|fragile and|not classified)',
  ].join('|'),
  'i',
);
const TOLERANCE = 0.02;
const FEWEST_GROUPS = 10;
/** Sales too may grow for a year or two without a dip. */
const FEWEST_RISING = { namedTotal: 8, other: 40 };

/** Rows such as "Total" or "World", which sum up others. */
export interface SummaryRows {
  column: ColumnId;
  values: Cell[];
  /** Whether the other rows add up to them. If not, those may overlap too, as regions do. */
  areExact: boolean;
  /** Whether they are groups of the countries in the other rows, whose names are enough. */
  areGroups?: boolean;
}

function groupsOfCountries(rows: readonly Row[], column: ColumnId): SummaryRows | undefined {
  const names = [...rowsByValue(rows, column).keys()];
  const values = names.filter((name) => GROUP_OF_COUNTRIES.test(String(name)));
  const hasWorld = values.some((name) => /^world$/i.test(String(name)));
  // A table of regions alone is about them.
  const areAmongCountries = values.length > 1 && names.length >= 3 * values.length;
  return hasWorld && areAmongCountries
    ? { column, values, areExact: false, areGroups: true }
    : undefined;
}

/** A name such as "All Saints" is not enough: the arithmetic must agree. */
export function summaryRows(
  rows: readonly Row[],
  columns: ColumnId[],
  measure: ColumnId,
): SummaryRows | undefined {
  for (const column of columns) {
    const groups = groupsOfCountries(rows, column);
    if (groups) return groups;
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

/** Whether each period's number includes the earlier ones: it often rises, and never falls. */
export function isRunningTotal(
  rows: readonly Row[],
  { column, name }: Profile,
  keys: ColumnId[],
  time: ColumnId,
): boolean {
  const series = new Map<string, number[]>();
  const inOrder = rows
    .map(([, cells]) => cells)
    .filter((cells) => typeof cells[column.id] === 'number')
    .toSorted((a, b) => (String(a[time]) < String(b[time]) ? -1 : 1));
  for (const cells of inOrder) {
    const key = keys.map((id) => cells[id]).join('\n');
    const values = series.get(key) ?? [];
    values.push(Number(cells[column.id]));
    series.set(key, values);
  }
  const fewest = /\btotal\b/.test(name) ? FEWEST_RISING.namedTotal : FEWEST_RISING.other;
  const steps = [...series.values()]
    .filter(({ length }) => length >= fewest)
    .flatMap((values) => values.slice(1).map((value, at) => value - (values[at] ?? value)));
  const rises = steps.filter((step) => step > 0).length;
  // Published counts are now and then revised downwards.
  const falls = steps.filter((step) => step < 0).length;
  return rises > steps.length / 3 && falls <= TOLERANCE * rises;
}
