import { isFilled, textOf, type Grid, type RawCell, type RawRow } from '../grid.ts';
import type { NumberStyle } from '../options.ts';
import { Shape } from '../values/shape.ts';
import { followsGap } from './header.ts';
import {
  ALL_LABEL,
  BALANCE_LABEL,
  besidesTotal,
  CLOSING_LABEL,
  hasTotalWord,
  isSummaryLabel,
  MEAN_LABEL,
  RATIO_LABEL,
} from '../values/labels.ts';
import { GroupStarts } from './group-starts.ts';
import { groupHeads } from './pivot.ts';
import type { Body } from './scan.ts';
import { holds, numberIn, Sums, type Mark, type NumberColumn, type Verdict } from './sums.ts';
import { sharedNumberStyle, spellingOf } from './typing.ts';

/** A longer table is gone through again only if its columns show signs of a total. */
const HAND_KEPT_ROWS = 5000;
const SUMMARY_ROWS = 12;
const FIGURE = Shape.point | Shape.comma | Shape.duration;

/** Indexes into the grid, in order. */
export interface Totals {
  rows: number[];
  /** Rows that look like totals, though the arithmetic does not prove it. */
  doubtful: number[];
  /** Those of `rows` that stand above what they sum. */
  heads: number[];
}

interface Layout {
  grid: Grid;
  numbers: NumberColumn[];
  /** The columns that say what a row is about. */
  labels: number[];
  /** The columns in which the word "total" sets a row apart. */
  worded: number[];
}

/** Why a row might be a total: `Total`, `North total`, `All`, `Average`, or a label that it lacks. */
type Sign = 'total' | 'worded' | 'all' | 'mean' | 'unlabelled';

function labelOf(row: RawRow): string {
  return textOf(row.find(isFilled));
}

function signOf(row: RawRow, neighbour: RawRow, { labels, worded }: Layout): Sign | undefined {
  const at = worded.find((position) => hasTotalWord(textOf(row[position])));
  if (at !== undefined) {
    if (besidesTotal(textOf(row[at])) === '') return 'total';
    // "Total Gym" is a product, so a longer label must lead its row or stand in for later ones.
    const leads = row.findIndex(isFilled) === at;
    const later = labels.filter((position) => position > at);
    if (leads || (labels[0] !== at && !later.some((it) => isFilled(row[it])))) return 'worded';
  }
  if (MEAN_LABEL.test(labelOf(row))) return 'mean';
  if (ALL_LABEL.test(labelOf(row))) return 'all';
  const lacks = (it: number): boolean => !isFilled(row[it]) && isFilled(neighbour[it]);
  const differs = (it: number): boolean =>
    isFilled(row[it]) && isFilled(neighbour[it]) && row[it] !== neighbour[it];
  return labels.some(lacks) && !labels.some(differs) ? 'unlabelled' : undefined;
}

function proves(sign: Sign, verdict: Verdict, namesGroup: boolean): boolean {
  const { rows, sums, longSums, means, denials } = verdict;
  if (sign === 'mean') return rows > 1 && means > 0 && denials === 0;
  if (sign === 'unlabelled' || sign === 'all') return longSums > 0 && denials === 0;
  return (sign === 'total' || namesGroup ? sums : longSums) > denials * 2;
}

/** 1 and 2 often come before a 3. */
function mayBeChance(row: RawRow, { rows, longSums }: Verdict, { numbers }: Layout): boolean {
  const values = numbers.map(({ position, style }) => numberIn(row[position], style) ?? 0);
  return rows < 3 && longSums < 2 && values.every((it) => Number.isInteger(it) && it < 100);
}

/** `Net profit`, after the totals of income and of costs. */
function isBalance(row: RawRow, [first, second]: RawRow[], { numbers }: Layout): boolean {
  if (!first || !second || !BALANCE_LABEL.test(labelOf(row))) return false;
  const fitting = numbers.filter(({ position, style }) => {
    const [a = 0, b = 0] = [first, second].map((it) => numberIn(it[position], style));
    return [a - b, b - a, a + b].some((figure) => holds(row[position], style, figure, 2));
  });
  return fitting.length > numbers.filter(({ position }) => isFilled(row[position])).length / 2;
}

/** `Margin %`, right under a total of amounts. A workbook's percents come as fractions. */
function isRatio(row: RawRow, total: RawRow, { numbers }: Layout): boolean {
  const isNamed = RATIO_LABEL.test(labelOf(row));
  const isPercent = (cell: RawCell): boolean =>
    typeof cell === 'number' ? isNamed && Math.abs(cell) <= 1 : textOf(cell).endsWith('%');
  const filled = numbers.filter(
    ({ position }) =>
      numberIn(row[position], 'point') !== undefined || textOf(row[position]).endsWith('%'),
  );
  return (
    filled.length > 0 &&
    filled.every(({ position }) => isPercent(row[position])) &&
    filled.some(({ position }) => isFilled(total[position]) && !isPercent(total[position]))
  );
}

interface Sweep extends Omit<Totals, 'heads'> {
  /** How many rows that might have been totals were not. */
  unproved: number;
  unlabelled: { totals: number; others: number };
}

/** Finds the rows that sum rows met before them, so that in reverse it finds totals above. */
function sweep(order: number[], known: Set<number>, layout: Layout): Sweep {
  const { grid, numbers, labels } = layout;
  const unlabelled = { totals: 0, others: 0 };
  const found: Sweep = { rows: [], doubtful: [], unproved: 0, unlabelled };
  const sums = new Sums(numbers);
  const start = sums.mark();
  const starts = new GroupStarts();
  let lastTotals: RawRow[] = [];
  let neighbour: RawRow = [];
  let group = '';
  let totalBefore: RawRow | undefined;

  for (const index of order) {
    const row = grid.row(index) ?? [];
    const hasNumbers = numbers.some(({ position }) => isFilled(row[position]));
    if (known.has(index) || !hasNumbers) {
      starts.addBreak(sums.mark());
      group = labelOf(row);
      continue;
    }

    const sign = signOf(row, neighbour, layout);
    const subject = sign === 'worded' ? besidesTotal(labelOf(row)) : undefined;
    const namesGroup =
      subject !== undefined &&
      (subject === group ||
        found.rows.length > 0 ||
        neighbour.some((cell) => textOf(cell) === subject));
    const sumsFrom = (it: Mark): boolean => proves(sign!, sums.judge(row, it), namesGroup);
    const mark = sign && (starts.findLast(sumsFrom) ?? [start].find(sumsFrom));
    const isChance =
      mark && sign === 'unlabelled' && mayBeChance(row, sums.judge(row, mark), layout);
    if (sign === 'unlabelled') unlabelled[mark ? 'totals' : 'others']++;

    if (totalBefore && isRatio(row, totalBefore, layout)) {
      found.rows.push(index);
      continue;
    }
    totalBefore = undefined;

    if ((mark && !isChance) || isBalance(row, lastTotals, layout)) {
      found.rows.push(index);
      totalBefore = row;
      lastTotals = [...lastTotals.slice(-1), row];
      if (mark) starts.close(mark, sums.mark());
      else starts.addBreak(sums.mark());
      continue;
    }

    if (sign) found.unproved++;
    if (isChance || sign === 'total' || namesGroup) found.doubtful.push(index);
    const label = labels.length > 1 ? textOf(row[labels[0]!]) : '';
    if (label !== '' && label !== group && sign === undefined) {
      starts.addLabel(sums.mark());
      group = label;
    }
    // A total that has gone stale must not hide the sound ones after it.
    if (sign !== 'total' && !namesGroup) sums.add(row);
    if (sign === 'total' || sign === 'worded' || sign === 'mean') starts.addBreak(sums.mark());
    else neighbour = row;
  }
  return found;
}

function sweepWithCare(order: number[], known: Set<number>, layout: Layout): Sweep {
  const found = sweep(order, known, layout);
  const { totals, others } = found.unlabelled;
  // Where ordinary rows lack labels too, some will add up by chance.
  return totals > 0 && others > totals / 2 ? sweep(order, known, { ...layout, labels: [] }) : found;
}

/** The last rows, if all are labelled as statistics and follow a proved total or a gap. */
function closingSummary(grid: Grid, rows: number[], proved: Set<number>): number[] {
  const last = rows.slice(1).slice(-SUMMARY_ROWS);
  const isSummary = (index: number): boolean =>
    proved.has(index) ||
    isSummaryLabel(labelOf(grid.row(index) ?? [])) ||
    CLOSING_LABEL.test(labelOf(grid.row(index) ?? []));
  const block = last.slice(last.findLastIndex((index) => !isSummary(index)) + 1);
  const isApart = (index: number): boolean =>
    followsGap(grid, index) && !followsGap(grid, index - 1) && index !== block.at(-1);
  const start = block.findIndex((index) => proved.has(index) || isApart(index));
  return start < 0 ? [] : block.slice(start);
}

/** A first or last row, such as a country's above its regions, that only its numbers give away. */
function endsThatSum(rows: number[], layout: Layout): number[] {
  if (rows.length < 4 || rows.length > HAND_KEPT_ROWS || layout.labels.length === 0) return [];
  return [rows[0]!, rows.at(-1)!].filter((end) => {
    const sums = new Sums(layout.numbers);
    const start = sums.mark();
    for (const index of rows) if (index !== end) sums.add(layout.grid.row(index) ?? []);
    const row = layout.grid.row(end) ?? [];
    const { longSums, denials } = sums.judge(row, start);
    const isLarge = layout.numbers.some((it) => (numberIn(row[it.position], it.style) ?? 0) >= 100);
    return denials === 0 && longSums > Number(!isLarge);
  });
}

function layoutOf(grid: Grid, { rows, profiles }: Body, given?: NumberStyle): Layout {
  const numberStyle = given ?? sharedNumberStyle(profiles);
  const layout: Layout = { grid, numbers: [], labels: [], worded: [] };
  for (const [position, profile] of profiles.entries()) {
    if (profile.count === 0) continue;
    const present = profile.where((shape) => shape !== Shape.marker).count;
    if (profile.where((shape) => shape & FIGURE).count * 2 > present) {
      layout.numbers.push({ position, style: spellingOf(profile, { numberStyle }).numberStyle });
    } else {
      layout.labels.push(position);
    }
    // "Population, total" on every row is what the table is about.
    const words = profile.where((shape) => shape & Shape.totalWord).count;
    if (words > 0 && words <= rows.length * 0.75) layout.worded.push(position);
  }
  if (layout.labels.length === 0 && layout.numbers.length > 1)
    layout.labels.push(layout.numbers[0]!.position);
  return layout;
}

/** The rows that only sum up others: subtotals, totals above or below, and a closing summary. */
export function findTotals(grid: Grid, body: Body, numberStyle?: NumberStyle): Totals {
  const layout = layoutOf(grid, body, numberStyle);
  const { rows, profiles } = body;
  const ends = [rows.slice(0, 2), rows.slice(-2).reverse()];
  const hasSigns =
    layout.worded.some((position) => profiles[position]!.count < rows.length || position < 2) ||
    ends.some(([end = 0, next = 0]) => signOf(grid.row(end) ?? [], grid.row(next) ?? [], layout));
  if (layout.numbers.length === 0 || (rows.length > HAND_KEPT_ROWS && !hasSigns))
    return { rows: [], doubtful: [], heads: [] };

  const below = sweepWithCare(rows, new Set(), layout);
  const mayBeAbove =
    below.unproved > 0 ||
    signOf(grid.row(rows[0] ?? 0) ?? [], grid.row(rows[1] ?? 0) ?? [], layout);
  const above = mayBeAbove
    ? sweepWithCare(rows.toReversed(), new Set(below.rows), layout).rows
    : [];
  const last = rows.at(-1) ?? 0;
  const pivoted = below.doubtful.includes(last)
    ? groupHeads(grid, rows.slice(0, -1), last, layout.numbers)
    : [];
  const heads = pivoted.length > 0 ? pivoted : above.toReversed();
  const proved = new Set(pivoted.length > 0 ? [...heads, last] : [...below.rows, ...heads]);
  // A mean below can be proved only once the totals above are out of the way.
  if (heads.length > 0 && MEAN_LABEL.test(labelOf(grid.row(last) ?? []))) {
    if (sweep(rows, proved, layout).rows.includes(last)) proved.add(last);
  }
  for (const index of closingSummary(grid, rows, proved)) proved.add(index);
  const doubtful = [...below.doubtful, ...(proved.size === 0 ? endsThatSum(rows, layout) : [])];
  return {
    rows: [...proved].sort((a, b) => a - b),
    doubtful: [...new Set(doubtful)].filter((index) => !proved.has(index)),
    heads,
  };
}
