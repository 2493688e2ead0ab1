import { formatCount } from '../../model/format.ts';
import { FormatError, quote } from '../errors.ts';
import { derivedGrid, textOf, type Grid, type ParsedFile, type RawRow } from '../grid.ts';
import type { Correction, RowChoice } from '../options.ts';
import type { Notice } from '../types.ts';
import { kindOf, shapeOf } from '../values/shape.ts';
import type { Header } from './header.ts';
import { linesOf, startOf } from './row-notices.ts';

/** Labels take a pass over the file, and nobody picks through a longer one by hand. */
const MOST_LABELLED_ROWS = 20_000;
const LONGEST_LABEL = 200;

export function rowNumber({ grid, detected }: ParsedFile, index: number): number {
  return detected.format === 'json' ? index + 1 : grid.line(index);
}

/** The grid's index for a row's number, or -1. */
function indexOf({ grid, detected }: ParsedFile, row: number): number {
  const count = grid.count();
  if (detected.format !== 'json') return grid.lines.indexOf(row);
  return row <= count ? row - 1 : -1;
}

/** What a row says besides its amounts, which may be others next time. */
export function labelOf(row: RawRow): string {
  const isWords = (text: string): boolean =>
    text !== '' && !['number', 'marker'].includes(kindOf(shapeOf(text)));
  return row.map(textOf).filter(isWords).join(', ');
}

const labelled = new WeakMap<Grid, Map<string, number[]>>();

/** The indexes of the rows that have a label. */
export function rowsLabelled(grid: Grid, label: string): number[] {
  if (label === '' || label.length > LONGEST_LABEL || grid.count() > MOST_LABELLED_ROWS) return [];
  if (!labelled.has(grid)) {
    const labels = new Map<string, number[]>();
    for (let index = 0, row; (row = grid.row(index)); index++) {
      const text = labelOf(row);
      if (!labels.get(text)?.push(index)) labels.set(text, [index]);
    }
    labelled.set(grid, labels);
  }
  return labelled.get(grid)?.get(label) ?? [];
}

function noSuchRow(row: number, option: 'rows' | 'corrections'): FormatError {
  return new FormatError({
    code: 'bad-option',
    problem: `No row of the file starts on line ${row}.`,
    advice: 'Choose another line.',
    option,
  });
}

export function corrected(parsed: ParsedFile, corrections: Correction[] = []): ParsedFile {
  if (corrections.length === 0) return parsed;
  const { grid } = parsed;
  const rows = new Map<number, RawRow>();
  for (const { row, position, value } of corrections) {
    const index = indexOf(parsed, row);
    if (index < 0) throw noSuchRow(row, 'corrections');
    const cells = rows.get(index) ?? [...(grid.row(index) ?? [])];
    cells[position] = value;
    rows.set(index, cells);
  }
  const message = `Corrected ${formatCount(corrections.length, 'value')}, on ${linesOf(
    grid,
    [...rows.keys()].sort((a, b) => a - b),
  )}.`;
  return {
    ...parsed,
    grid: derivedGrid(
      grid.count(),
      (index) => grid.line(index),
      (index) => rows.get(index) ?? grid.row(index) ?? [],
    ),
    notices: [...(parsed.notices ?? []), { code: 'chosen-rows', message }],
  };
}

/** Leaves out and puts back rows. Returns the same `rows` if nothing changes. */
export function chooseRows(
  parsed: ParsedFile,
  header: Header,
  rows: number[],
  choices: RowChoice[],
): { rows: number[]; chosen: Map<number, boolean>; notices: Notice[] } {
  const { grid } = parsed;
  const chosen = new Map<number, boolean>();
  const notices: Notice[] = [];
  if (choices.length === 0) return { rows, chosen, notices };

  for (const { row, label = '', ids = [], keep } of choices) {
    const hasIds = (at: number): boolean =>
      ids.every((id) => grid.row(at)?.some((cell) => textOf(cell) === id));
    const found =
      row === undefined ? rowsLabelled(grid, label).filter(hasIds) : [indexOf(parsed, row)];
    const [index] = found;
    if (row !== undefined && index === -1) throw noSuchRow(row, 'rows');
    if (found.length !== 1) {
      const count = found.length > 0 ? `${linesOf(grid, found)} all read` : 'no row reads';
      const message = `The row ${quote([...ids, label].join(', '))} was not ${keep ? 'put back' : 'left out'}, since ${count} so.`;
      notices.push({ code: 'chosen-rows', message });
    } else if (index !== undefined && index !== header.row) {
      chosen.set(index, keep);
    }
  }

  const data = new Set(rows);
  const changed = (keep: boolean): number[] =>
    [...chosen.keys()]
      .filter((it) => chosen.get(it) === keep && data.has(it) !== keep)
      .sort((a, b) => a - b);
  const [leftOut, putBack] = [changed(false), changed(true)];
  for (const [verb, indexes] of [
    ['Left out', leftOut],
    ['Put back', putBack],
  ] as const) {
    if (indexes[0] === undefined) continue;
    const message = `${verb} ${linesOf(grid, indexes)} as chosen, starting ${startOf(grid, indexes[0])}.`;
    const texts = indexes.map((index) => (grid.row(index) ?? []).map(textOf).join(', '));
    notices.push({ code: 'chosen-rows', message, chosen: texts });
  }
  if (leftOut.length + putBack.length === 0) return { rows, chosen, notices };
  const kept = rows.filter((index) => chosen.get(index) !== false);
  return { rows: [...kept, ...putBack].sort((a, b) => a - b), chosen, notices };
}
