import { derivedGrid, isFilled, textOf, type Grid, type RawRow } from '../grid.ts';
import { besidesTotal } from '../values/labels.ts';
import { kindOf, shapeOf } from '../values/shape.ts';
import type { Scan } from './scan.ts';

/** Sheets in sections are kept by hand, and a longer one is not gone through for them. */
const MOST_ROWS = 5000;

function isWords(row: RawRow, position: number): boolean {
  return isFilled(row[position]) && kindOf(shapeOf(textOf(row[position]))) !== 'number';
}

/** A total that heads its group may be the only row to name it, so its members take its labels. */
export function withHeadsLabels(grid: Grid, { totals, rows }: Scan): Grid {
  if (totals.heads.length === 0) return grid;
  const [heads, data] = [new Set(totals.heads), new Set(rows)];
  const labelled = new Map<number, RawRow>();
  let labels: RawRow = [];
  for (let index = totals.heads[0] ?? 0, row; (row = grid.row(index)); index++) {
    const own = row;
    const start = own.findIndex(isFilled);
    if (heads.has(index)) {
      const words = Array.from(own, (cell, at) =>
        isWords(own, at) ? besidesTotal(textOf(cell)) : '',
      );
      labels = [...labels.slice(0, start), ...words.slice(Math.min(start, labels.length))];
    } else if (data.has(index) && labels.slice(0, start).some(isFilled)) {
      labelled.set(
        index,
        Array.from(own, (cell, at) => (at < start ? labels[at] : cell)),
      );
    } else {
      labels = [];
    }
  }
  if (labelled.size === 0) return grid;
  return derivedGrid(
    grid.count(),
    (at) => grid.line(at),
    (at) => labelled.get(at) ?? grid.row(at) ?? [],
  );
}

/** Headings such as `Income` and `Expenses`, in the same column as the items under them. */
export interface Sections {
  /** The indexes of the rows that hold nothing but a heading. */
  headings: Set<number>;
  /** By the index of each row under one. */
  names: Map<number, string>;
}

export function findSections(grid: Grid, { rows, totals }: Scan): Sections | undefined {
  if (rows.length > MOST_ROWS) return undefined;
  const sections: Sections = { headings: new Set(), names: new Map() };
  const [heads, sums] = [new Set(totals.heads), new Set(totals.rows)];
  const all = [...rows, ...totals.rows].sort((a, b) => a - b);
  const column = (grid.row(rows[0] ?? 0) ?? []).findIndex(isFilled);
  let name = '';
  for (const index of all) {
    const row = grid.row(index) ?? [];
    const isLone = row.filter(isFilled).length === 1;
    if (isWords(row, column) && (isLone || heads.has(index))) {
      name = besidesTotal(textOf(row[column]));
      if (isLone) sections.headings.add(index);
    } else if (sums.has(index)) {
      name = '';
    } else if (name !== '' && isFilled(row[column])) {
      sections.names.set(index, name);
    } else if (sections.names.size === 0) {
      return undefined;
    }
  }
  const count = new Set(sections.names.values()).size;
  return count > 1 && sections.names.size > Math.max(count, sections.headings.size)
    ? sections
    : undefined;
}
