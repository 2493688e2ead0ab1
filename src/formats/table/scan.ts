import { LIMITS } from '../../model/limits.ts';
import { tooManyColumns, tooManyRows } from '../errors.ts';
import { isFilled, textOf, type Grid, type RawRow } from '../grid.ts';
import type { OnProgress } from '../types.ts';
import { findFooter, FOOTER_ROWS, type Footer } from './footer.ts';
import type { Header } from './header.ts';
import { Profile } from './profile.ts';

const ROWS_PER_REPORT = 16_384;

/** Some of a grid's rows, by index, and what their columns hold. */
export interface Body {
  rows: number[];
  profiles: Profile[];
}

/** The one pass over a file. It leaves out the footer, which options may put back. */
export interface Scan extends Body {
  footer: Footer;
  /** The lines on which the header comes again, as in pages or files that were joined. */
  repeatedHeaders: number[];
}

function addRow(body: Body, grid: Grid, index: number, row: RawRow): void {
  const line = grid.line(index);
  const width = row.length > LIMITS.columns ? row.findLastIndex(isFilled) + 1 : row.length;
  if (width > LIMITS.columns) throw tooManyColumns(line);
  if (body.rows.push(index) > LIMITS.rows) throw tooManyRows();
  for (let column = 0; column < width; column++) {
    (body.profiles[column] ??= new Profile()).add(row[column], line);
  }
}

function repeatTest(header: RawRow | undefined): (row: RawRow) => boolean {
  const names = Array.from(header ?? [], textOf);
  if (names.filter(Boolean).length < 2) return () => false;
  const last = names.findLastIndex(Boolean);
  return (row) =>
    textOf(row[last]) === names[last] &&
    names.every((name, column) => textOf(row[column]) === name);
}

/** A `plain` grid was written by a program, and has nothing in it but data. */
export function scanGrid(
  grid: Grid,
  header: Header,
  plain: boolean,
  onProgress?: OnProgress,
): Scan {
  const body: Body = { rows: [], profiles: [] };
  const repeatedHeaders: number[] = [];
  const isRepeat = repeatTest(plain || header.row === undefined ? undefined : grid.row(header.row));

  // The newest rows wait here, since any of them may turn out to be the footer.
  const waiting: { index: number; row: RawRow }[] = [];
  for (let index = header.bodyStart, row; (row = grid.row(index)); index++) {
    if (isRepeat(row)) repeatedHeaders.push(grid.line(index));
    else waiting.push({ index, row });
    const oldest = waiting.length > FOOTER_ROWS && waiting.shift();
    if (oldest) addRow(body, grid, oldest.index, oldest.row);
    if (index % ROWS_PER_REPORT === 0) onProgress?.((index / grid.lines.length) * grid.progress);
  }

  const last = waiting.map(({ index }) => index);
  const footer = plain ? { notes: [] } : findFooter(grid, header, last);
  for (const { index, row } of waiting) {
    if (index !== footer.totals && !footer.notes.includes(index)) addRow(body, grid, index, row);
  }
  return { ...body, footer, repeatedHeaders };
}

export function withRows(body: Body, grid: Grid, indexes: number[]): Body {
  if (indexes.length === 0) return body;
  const longer = { rows: [...body.rows], profiles: body.profiles.map((it) => it.clone()) };
  for (const index of indexes) addRow(longer, grid, index, grid.row(index) ?? []);
  return longer;
}
