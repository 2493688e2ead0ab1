import { FormatError } from '../errors.ts';
import { isFilled, textOf, type Grid, type RawRow } from '../grid.ts';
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
  return { texts, kinds, filled: comment ? 1 : row.filter(isFilled).length, afterGap };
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
  return steps.length > 2 && steps.every((step, index) => step === (steps[0] ?? 0) + index);
}

function namesTypedColumns(row: SampleRow, body: SampleRow[]): boolean {
  const typed = typedColumns(body);
  const named = typed.filter(
    ({ index }) => !['blank', 'marker'].includes(row.kinds[index] ?? 'blank'),
  );
  return named.length > typed.length / 2;
}

/** Whether `row` is the header and everything above it a title. */
function endsTitle(above: SampleRow[], row: SampleRow, body: SampleRow[]): boolean {
  const titleWidth = Math.max(...above.map(({ filled }) => filled));
  if (body.length === 0 || !looksLikeNames(row, body)) return false;
  const typed = namesTypedColumns(row, body);
  // A long table above a gap is the data, and what follows is an appendix.
  const short = above.length < Math.max(body.length, 20);
  if (row.filled <= titleWidth) {
    const sameNames = above.some(({ texts }) => texts.join() === row.texts.join());
    const [first, ...rest] = above;
    const tableAbove =
      first && rest.length > 1 && looksLikeNames(first, rest) && namesTypedColumns(first, rest);
    const loose = above.length < 10 && !tableAbove && !sameNames;
    const fillsBody = body.filter(({ filled }) => filled <= row.filled).length > body.length / 2;
    return row.afterGap && typed && loose && fillsBody;
  }
  const wider = body.filter(({ texts }) => texts.findLastIndex(Boolean) >= titleWidth);
  if (!short || wider.length < body.length / 2) return false;
  // A header that leaves its first column unnamed is no title.
  const unnamedFirst =
    above.length === 1 && above[0]?.texts[0] === '' && row.filled === titleWidth + 1;
  return typed || (!unnamedFirst && (row.afterGap || titleWidth <= row.filled / 2));
}

/** Whether a row holds the same kinds of values as the rows under it. */
function looksLikeData(row: SampleRow, body: SampleRow[]): boolean {
  const typed = typedColumns(body);
  const alike = typed.filter(({ index, kind }) => row.kinds[index] === kind);
  const named = typed.some(({ index }) => row.kinds[index] === 'text');
  return alike.length > 0 && !named && !looksLikeNames(row, body);
}

function rowNaming(rows: SampleRow[], options: ReadOptions): number {
  const names = [
    ...(options.known ?? []).map(({ name }) => name),
    ...(options.columns ?? []).map(({ source }) => source),
  ];
  const keys = new Set(names.map(nameKey));
  return rows.findIndex(({ texts }) => {
    const named = texts.filter((text) => keys.has(nameKey(text))).length;
    return named > (options.known?.length ?? Infinity) / 2;
  });
}

function detectHeader(grid: Grid, options: ReadOptions): Header {
  const rows = grid
    .head(SEARCHED_ROWS + SAMPLED_ROWS)
    .map((row, index) => sampleRow(row, followsGap(grid, index)));
  const named = rowNaming(rows, options);
  if (named >= 0) return { row: named, bodyStart: named + 1 };

  const bodyOf = (index: number): SampleRow[] => rows.slice(index + 1, index + 1 + SAMPLED_ROWS);
  let row = 0;
  for (const [index, candidate] of rows.slice(0, SEARCHED_ROWS).entries()) {
    if (index > 0 && endsTitle(rows.slice(row, index), candidate, bodyOf(index))) row = index;
  }
  const header = rows[row];
  if (header && looksLikeData(header, bodyOf(row))) return { bodyStart: row };
  return { row, bodyStart: row + 1 };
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
