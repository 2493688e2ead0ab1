import { LIMITS } from '../../model/limits.ts';
import { tooManyColumns, tooManyRows } from '../errors.ts';
import { isFilled, textOf, type Grid, type ParsedFile, type RawRow } from '../grid.ts';
import type { ReadOptions } from '../options.ts';
import type { OnProgress } from '../types.ts';
import { findNotes, FOOTER_ROWS } from './footer.ts';
import type { Header } from './header.ts';
import { nextTableTest } from './next-table.ts';
import { Profile } from './profile.ts';
import { findTotals, type Totals } from './totals.ts';

const ROWS_PER_REPORT = 16_384;

/** Some of a grid's rows, by index, and what their columns hold. */
export interface Body {
  rows: number[];
  profiles: Profile[];
}

/** The rows of data, and the indexes of those that are not. */
export interface Scan extends Body {
  totals: Totals;
  notes: number[];
  /** Where the header comes again, as in pages or files that were joined. */
  repeatedHeaders: number[];
  /** The first row that is past the table's end, and why it is. */
  rest?: { index: number; cause: 'another-table' | 'declared-end' };
}

export type ScanOptions = Pick<ReadOptions, 'keepTotals' | 'keepFootnotes' | 'numberStyle'>;

function addRow(body: Body, grid: Grid, index: number, row: RawRow): void {
  const line = grid.line(index);
  const width = row.length > LIMITS.columns ? row.findLastIndex(isFilled) + 1 : row.length;
  if (width > LIMITS.columns) throw tooManyColumns(line);
  if (body.rows.push(index) > LIMITS.rows) throw tooManyRows();
  for (let column = 0; column < width; column++) {
    (body.profiles[column] ??= new Profile()).add(row[column], line);
  }
}

/** Takes the rows as they are: these, or else all from `start`. */
export function bodyOf(grid: Grid, start: number | number[], onProgress?: OnProgress): Body {
  const body: Body = { rows: [], profiles: [] };
  if (typeof start !== 'number') {
    for (const index of start) addRow(body, grid, index, grid.row(index) ?? []);
    return body;
  }
  for (let index = start, row; (row = grid.row(index)); index++) {
    addRow(body, grid, index, row);
    if (index % ROWS_PER_REPORT === 0) onProgress?.(progressAt(grid, index));
  }
  return body;
}

function progressAt(grid: Grid, index: number): number {
  return (index / grid.lines.length) * grid.progress;
}

function repeatTest(header: RawRow | undefined): (row: RawRow) => boolean {
  const names = Array.from(header ?? [], textOf);
  if (names.filter(Boolean).length < 2) return () => false;
  const last = names.findLastIndex(Boolean);
  return (row) =>
    textOf(row[last]) === names[last] &&
    names.every((name, column) => textOf(row[column]) === name);
}

/** The one pass over a clean file. One that has totals in it takes more. */
export async function scanGrid(
  { grid, names, declared, table }: ParsedFile,
  header: Header,
  { keepTotals, keepFootnotes, numberStyle }: ScanOptions,
  onProgress?: OnProgress,
): Promise<Scan> {
  const none: Totals = { rows: [], doubtful: [], heads: [] };
  // A program wrote these, with nothing in them but data.
  if (names ?? declared) {
    const body = bodyOf(grid, header.bodyStart, onProgress);
    return { ...body, totals: none, notes: [], repeatedHeaders: [] };
  }

  const body: Body = { rows: [], profiles: [] };
  const repeatedHeaders: number[] = [];
  const declaredTotals: number[] = [];
  const isRepeat = repeatTest(header.row === undefined ? undefined : grid.row(header.row));
  const startsTable = nextTableTest(grid, header);
  const bounds = header.row !== undefined && table?.top === grid.line(header.row) && table;
  let rest: Scan['rest'];

  // The newest rows wait here, since any of them may turn out to be the footer.
  const waiting: { index: number; row: RawRow }[] = [];
  for (let index = header.bodyStart, row; (row = grid.row(index)); index++) {
    const line = grid.line(index);
    if (!keepFootnotes) {
      if (bounds && bounds.isClosed && line > bounds.bottom)
        rest = { index, cause: 'declared-end' };
      else if (startsTable(index)) rest = { index, cause: 'another-table' };
      if (rest) break;
    }
    if (bounds && bounds.hasTotals && line === bounds.bottom && !keepTotals)
      declaredTotals.push(index);
    else if (isRepeat(row)) repeatedHeaders.push(index);
    else waiting.push({ index, row });
    const oldest = waiting.length > FOOTER_ROWS && waiting.shift();
    if (oldest) addRow(body, grid, oldest.index, oldest.row);
    if (index % ROWS_PER_REPORT === 0) await onProgress?.(progressAt(grid, index));
  }

  const last = waiting.map(({ index }) => index);
  const notes = findNotes(grid, header, last);
  for (const { index, row } of waiting) if (!notes.includes(index)) addRow(body, grid, index, row);

  const { rows, doubtful, heads } = keepTotals ? none : findTotals(grid, body, numberStyle);
  const totals = new Set(rows);
  const putBack = keepFootnotes ? notes : [];
  const isFinal = totals.size + putBack.length === 0;
  return {
    ...(isFinal ? body : bodyOf(grid, [...body.rows.filter((it) => !totals.has(it)), ...putBack])),
    totals: { rows: [...rows, ...declaredTotals], doubtful, heads },
    notes: keepFootnotes ? [] : notes,
    repeatedHeaders,
    rest,
  };
}
