import { FormatError } from '../errors.ts';
import { isFilled, isProse, textOf, type Grid, type RawRow } from '../grid.ts';
import { nameKey } from '../names.ts';
import type { ReadOptions } from '../options.ts';
import { kindOf, shapeOf } from '../values/shape.ts';

/** How far down a header is looked for, and how many rows under it are examined. */
const SEARCHED_ROWS = 60;
const SAMPLED_ROWS = 60;

type Kind = ReturnType<typeof kindOf> | 'blank';

interface SampleRow {
  texts: string[];
  kinds: Kind[];
  filled: number;
  /** Whether an empty line comes before it. */
  afterGap: boolean;
  prose: boolean;
}

/** Indexes into the grid. */
export interface Header {
  row?: number;
  bodyStart: number;
}

/** Whether an empty line, rather than a cell of several lines, lies between two rows. */
export function followsGap(grid: Grid, index: number): boolean {
  const distance = grid.line(index) - grid.line(index - 1);
  if (index === 0 || distance < 2) return false;
  return distance > (grid.row(index - 1) ?? []).join('').split('\n').length;
}

function sampleRow(row: RawRow, afterGap: boolean): SampleRow {
  const texts = Array.from(row, textOf);
  const kinds = texts.map((text) => (text === '' ? 'blank' : kindOf(shapeOf(text))));
  const comment = /^(?:#|\/\/) /.test(texts[0] ?? '');
  return {
    texts,
    kinds,
    filled: comment ? 1 : row.filter(isFilled).length,
    afterGap,
    prose: isProse(row),
  };
}

function isValue(kind: Kind | undefined): boolean {
  return kind === 'number' || kind === 'date' || kind === 'boolean';
}

/** The columns in which most values are of one kind other than text. */
function typedColumns(body: SampleRow[]): { index: number; kind: Kind }[] {
  const width = Math.max(0, ...body.map(({ kinds }) => kinds.length));
  return Array.from({ length: width }, (_, index) => index).flatMap((index) => {
    const kinds = body.map((row) => row.kinds[index]).filter((it) => it === 'text' || isValue(it));
    const kind = (['number', 'date', 'boolean'] as const).find(
      (candidate) => kinds.filter((it) => it === candidate).length > kinds.length * 0.6,
    );
    return kind ? [{ index, kind }] : [];
  });
}

function isYear(text: string | undefined): boolean {
  return /^(?:19|20)\d\d$/.test(text ?? '');
}

/** Names, or the years, days or steps that head a wide table. */
function looksLikeNames({ texts, kinds }: SampleRow, body: SampleRow[]): boolean {
  const valued = [...kinds.keys()].filter((index) => isValue(kinds[index]));
  const typed = typedColumns(body);
  const headsOtherKind = (index: number): boolean =>
    kinds[index] === 'date' && typed.some((it) => it.index === index && it.kind === 'number');
  const headsYear = (index: number): boolean =>
    isYear(texts[index]) && !body.every((row) => isYear(row.texts[index]));
  if (valued.every((index) => headsOtherKind(index) || headsYear(index))) return true;

  const steps = valued.map((index) => Number(texts[index]));
  const [start = 0, next = 0] = steps;
  return (
    steps.length > 2 &&
    next > start &&
    steps.every((step, index) => step === start + index * (next - start))
  );
}

function namesTypedColumns(row: SampleRow, body: SampleRow[]): boolean {
  const typed = typedColumns(body);
  const named = typed.filter(
    ({ index }) => !['blank', 'marker'].includes(row.kinds[index] ?? 'blank'),
  );
  return named.length > typed.length / 2;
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

/** The first row with most of a dataset's names in it, or -1. */
function rowNaming(rows: SampleRow[], known: ReadOptions['known'] = []): number {
  const keys = known.map(({ name }) => nameKey(name));
  return rows.findIndex(({ texts }) => {
    const written = new Set(texts.map(nameKey));
    return keys.filter((key) => written.has(key)).length > keys.length / 2;
  });
}

function detectHeader(grid: Grid, options: ReadOptions): Header {
  const head = grid.head(SEARCHED_ROWS + SAMPLED_ROWS);
  const gaps = head.map((_, index) => followsGap(grid, index));
  const doubleSpaced = gaps.length > 2 && gaps.slice(1).every(Boolean);
  const rows = head.map((row, index) => sampleRow(row, !doubleSpaced && gaps[index] === true));
  const bodyOf = (index: number): SampleRow[] => rows.slice(index + 1, index + 1 + SAMPLED_ROWS);
  let row = rowNaming(rows, options.known);
  if (row < 0) {
    row = 0;
    for (const [index, candidate] of rows.slice(0, SEARCHED_ROWS).entries()) {
      if (index > 0 && endsTitle(rows.slice(row, index), candidate, bodyOf(index))) row = index;
    }
    const header = rows[row];
    if (header && looksLikeData(header, bodyOf(row))) return { bodyStart: row };
  }
  const next = rows[row + 1];
  return { row, bodyStart: row + (next && isSubheader(next, bodyOf(row + 1)) ? 2 : 1) };
}

export function findHeader(grid: Grid, options: ReadOptions): Header {
  const { headerRow } = options;
  if (headerRow === undefined) return detectHeader(grid, options);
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
