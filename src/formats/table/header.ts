import { FormatError } from '../errors.ts';
import type { Grid, ParsedFile } from '../grid.ts';
import { nameKey } from '../names.ts';
import type { ReadOptions } from '../options.ts';
import {
  isValue,
  looksLikeNames,
  namesTypedColumns,
  sampleRow,
  typedColumns,
  type SampleRow,
} from './sample.ts';
import { descriptionRows, isStacked, joinNames, type Spans } from './stacked-header.ts';

/** How far down a header is looked for, and how many rows under it are examined. */
const SEARCHED_ROWS = 60;
const SAMPLED_ROWS = 60;

/** Indexes into the grid. */
export interface Header {
  row?: number;
  bodyStart: number;
  /** For a header of several rows, of which `row` is the last: its first row, and the names. */
  top?: number;
  names?: string[];
}

/** Whether an empty line, rather than a cell of several lines, lies between two rows. */
export function followsGap(grid: Grid, index: number): boolean {
  const distance = grid.line(index) - grid.line(index - 1);
  if (index === 0 || distance < 2) return false;
  return distance > (grid.row(index - 1) ?? []).join('').split('\n').length;
}

/** `Sales, Sales, Costs, Costs` over the real names. */
function isGroupRow({ texts }: SampleRow): boolean {
  return texts.some((text, index) => text !== '' && text === texts[index + 1]);
}

/** A title as wide as the table shows only by the gap under it, and by not being a table itself. */
function endsWideTitle(above: SampleRow[], row: SampleRow, body: SampleRow[]): boolean {
  const [first, ...rest] = above;
  if (!first || above.length >= 10) return false;
  const typed = namesTypedColumns(row, body);
  const sentences = above.every(({ prose, filled }) => prose || filled === 1) && row.filled > 1;
  if (sentences && !row.prose && !body.some(({ prose }) => prose)) return typed || row.afterGap;
  if (!typed) return false;
  // In a single column, a word under a one-word name is a value that does not fit.
  if (row.filled === 1 && !row.afterGap && !first.prose) return false;
  if (above.every(({ marked, filled }) => marked || filled === 1)) return true;
  // Under a full row of names, numbers are data, whatever years or steps they resemble.
  const last = above.at(-1) ?? first;
  const isNamed = !last.kinds.some(isValue) && !isGroupRow(last) && last.filled === row.filled;
  if (
    isNamed &&
    row.kinds.includes('number') &&
    !(row.afterGap && row.kinds[0] === 'text' && above.length > 1)
  )
    return false;
  // Words over columns that hold nothing but values cannot be a row of data.
  const typedCount = typedColumns(body).length;
  if (
    rest.length === 0 &&
    typedCount > 1 &&
    (isGroupRow(first) || (typedCount === first.filled && !isSubheader(row, body)))
  )
    return true;
  const isTable = rest.length > 1 && looksLikeNames(first, rest) && namesTypedColumns(first, rest);
  const isRepeat = above.some(({ texts }) => texts.join() === row.texts.join());
  const fillsBody = body.filter(({ filled }) => filled <= row.filled).length > body.length / 2;
  return row.afterGap && fillsBody && !isTable && !isRepeat;
}

/** Whether `row` is the header and everything above it a title. */
function endsTitle(above: SampleRow[], row: SampleRow, body: SampleRow[]): boolean {
  const titleWidth = Math.max(...above.map(({ filled }) => filled));
  // Names over values, and then a gap, are a table of their own however wide the next one is.
  const [top, ...under] = above.slice(above.findIndex(({ filled }) => filled > 1));
  const isTable =
    top &&
    under.length > 2 &&
    !top.kinds.some(isValue) &&
    typedColumns(under).length > 0 &&
    namesTypedColumns(top, under);
  if (isTable && row.afterGap && under.length * 2 >= body.length) return false;
  if (row.filled <= titleWidth) {
    const possible = row.afterGap || above.length === 1 || above.some(({ prose }) => prose);
    return possible && looksLikeNames(row, body) && endsWideTitle(above, row, body);
  }
  if (body.length === 0) return titleWidth === 1 && row.afterGap;
  const wider = body.filter(({ texts }) => texts.findLastIndex(Boolean) >= titleWidth);
  // A long table is the data, and a short one under it an appendix.
  if (above.length >= Math.max(body.length, 20) && titleWidth > 1) return false;
  if (wider.length < body.length / 2 || !looksLikeNames(row, body)) return false;
  if (row.afterGap) return true;
  const [first] = above;
  if (!first || above.length > 1 || first.prose)
    return namesTypedColumns(row, body) || titleWidth <= row.filled / 2;

  // One row that fills most of the width may be a header with blanks, over a first row of oddities.
  const mostlyNamed =
    titleWidth > row.filled / 2 || (first.texts[0] === '' && row.filled === titleWidth + 1);
  const labelled = first.texts[0]?.endsWith(':') || !looksLikeNames(first, body);
  if (!mostlyNamed || labelled) return true;
  return namesTypedColumns(row, body) && typedColumns(body).length > 1;
}

/** Whether a row holds the same kinds of values as the rows under it. */
function looksLikeData(row: SampleRow, body: SampleRow[]): boolean {
  const typed = typedColumns(body);
  const alike = typed.filter(({ index, kind }) => row.kinds[index] === kind);
  const named = typed.some(({ index }) => row.kinds[index] === 'text');
  return alike.length > 0 && !named && !looksLikeNames(row, body);
}

const RULE = /^[-=:+| ]+$/;
const UNIT =
  /^(?:\(.*\)|\[.*\]|[-\p{Sc}%°]|°[CF]|[A-Z]{3}|[kmcµn]?[gmlsWJV]h?|k?m[23²³]|k?m\/[hs]|[hk]?Pa|min|h|pcs|days|units)$/u;

/** A line of dashes under the header, or the columns' units with nothing to say whose they are. */
function isSubheader({ texts, kinds }: SampleRow, body: SampleRow[]): boolean {
  const filled = [...texts.keys()].filter((index) => texts[index]);
  if (texts.join('').length > 5 && filled.every((index) => RULE.test(texts[index] ?? '')))
    return true;
  const typed = typedColumns(body).map(({ index }) => index);
  const isUnit = (index: number): boolean =>
    !isValue(kinds[index]) &&
    UNIT.test(texts[index] ?? '') &&
    (typed.includes(index) || /^[-([]/.test(texts[index] ?? ''));
  return filled.some((index) => typed.includes(index)) && filled.every(isUnit);
}

function countKnown(texts: string[], known: ReadOptions['known'] = []): number {
  const written = new Set(texts.map(nameKey));
  return known.filter(({ name }) => written.has(nameKey(name))).length;
}

function bodyUnder(rows: SampleRow[], index: number): SampleRow[] {
  const body = rows.slice(index + 1, index + 1 + SAMPLED_ROWS);
  // A long footer would outvote a short table.
  const end = body.findLastIndex(({ filled, prose }) => filled > 1 && !prose) + 1;
  return end > 0 && body[end]?.afterGap ? body.slice(0, end) : body;
}

function rowAfterTitles(rows: SampleRow[]): number {
  let row = 0;
  for (const [index, candidate] of rows.slice(0, SEARCHED_ROWS).entries()) {
    if (index > 0 && endsTitle(rows.slice(row, index), candidate, bodyUnder(rows, index)))
      row = index;
  }
  return row;
}

/** The header of which `found` is one row. */
function headerAround(
  found: number,
  rows: SampleRow[],
  spansAt: (index: number) => Spans,
  known: ReadOptions['known'],
): Header {
  const stacks = (upper: number, last: number): boolean =>
    upper >= 0 &&
    last < rows.length &&
    isStacked(rows[upper]!, rows[upper + 1]!, bodyUnder(rows, last), spansAt(upper));
  const isUnits = (at: number): boolean =>
    at < rows.length && isSubheader(rows[at]!, bodyUnder(rows, at));
  let [top, row] = [found, found];
  while (!isUnits(row + 1) && stacks(row, row + 1)) row++;
  while (stacks(top - 1, row)) top--;

  const described = descriptionRows(rows[row]!, bodyUnder(rows, row));
  const bodyStart = row + 1 + (described || Number(isUnits(row + 1)));
  let names = rows[row]!.texts;
  for (let at = row - 1; at >= top; at--) names = joinNames(rows[at]!.texts, names, spansAt(at));
  // A dataset that took its names from one of these rows goes on doing so.
  const isKnownAlone = countKnown(rows[found]!.texts, known) > countKnown(names, known);
  return top === row || isKnownAlone ? { row: found, bodyStart } : { row, bodyStart, top, names };
}

function detectHeader({ grid, merges = [], table }: ParsedFile, { known }: ReadOptions): Header {
  const head = grid.head(SEARCHED_ROWS + SAMPLED_ROWS);
  const gaps = head.map((_, index) => followsGap(grid, index));
  const doubleSpaced = gaps.length > 2 && gaps.slice(1).every(Boolean);
  const rows = head.map((row, index) => sampleRow(row, !doubleSpaced && gaps[index] === true));
  if (rows.length === 0) return { row: 0, bodyStart: 1 };

  // A small table far down a sheet is an aside to what is above it.
  const declared = table ? grid.lines.indexOf(table.top) : -1;
  if (table && declared >= 0 && table.bottom - table.top >= declared)
    return { row: declared, bodyStart: declared + 1 };

  let row = rows.findIndex(({ texts }) => countKnown(texts, known) > (known?.length ?? 0) / 2);
  if (row < 0) {
    row = descriptionRows(rows[0]!, bodyUnder(rows, 0)) > 0 ? 0 : rowAfterTitles(rows);
    if (looksLikeData(rows[row]!, bodyUnder(rows, row))) return { bodyStart: row };
  }
  const spansAt = (index: number): Spans =>
    merges.filter(({ top, left, right }) => top === grid.line(index) && right > left);
  return headerAround(row, rows, spansAt, known);
}

export function findHeader(parsed: ParsedFile, options: ReadOptions): Header {
  const { grid } = parsed;
  const { headerRow } = options;
  if (headerRow === undefined) return detectHeader(parsed, options);
  if (headerRow === 'none') return { bodyStart: 0 };

  for (let row = 0; grid.row(row); row++) {
    if (grid.line(row) >= headerRow) return { row, bodyStart: row + 1 };
  }
  throw new FormatError({
    code: 'bad-option',
    problem: `The file ends before line ${headerRow}, which was to be its header.`,
    advice: 'Choose another header row.',
    option: 'headerRow',
  });
}
