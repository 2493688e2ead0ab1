import { decimalsOf, parseNumber, type NumberStyle } from '../../model/written-number.ts';
import { textOf, type RawCell, type RawRow } from '../grid.ts';
import { parseDuration } from '../values/duration.ts';
import { plainNumber } from '../values/plain-number.ts';

export interface NumberColumn {
  position: number;
  style: NumberStyle;
}

export function numberIn(cell: RawCell, style: NumberStyle): number | undefined {
  if (typeof cell === 'number') return cell;
  const text = textOf(cell);
  if (text === '') return undefined;
  const plain = style === 'point' ? plainNumber(text) : undefined;
  return plain ?? parseNumber(text)?.[style] ?? parseDuration(text)?.seconds;
}

/** Whether a cell holds a figure, allowing for terms that were rounded after it was worked out. */
export function holds(cell: RawCell, style: NumberStyle, figure: number, terms: number): boolean {
  const value = numberIn(cell, style);
  if (value === undefined) return false;
  const { digits = '', unit } = parseNumber(textOf(cell)) ?? {};
  const decimals =
    decimalsOf(digits, typeof cell === 'number' ? 'point' : style) + (unit === '%' ? 2 : 0);
  const share = decimals > 0 ? 0.03 : 0.002;
  const rounding = Math.min(Math.sqrt(terms) * 10 ** -decimals, Math.abs(value) * share);
  return Math.abs(figure - value) <= rounding + Math.abs(value) * 1e-9 + 1e-9;
}

/** The sums as they stood at a row where a group may begin. */
export interface Mark {
  rows: number;
  columns: { sum: number; count: number; terms: number }[];
}

/** How many of a row's numbers bear out that it sums a group, and how many deny it. */
export interface Verdict {
  rows: number;
  /** Its numbers other than zero. */
  figures: number;
  sums: number;
  /** Sums of several numbers other than zero, which a mere repeat of a row cannot be. */
  longSums: number;
  means: number;
  denials: number;
}

/** Running sums of a table's number columns. */
export class Sums {
  #rows = 0;
  readonly #columns;

  constructor(columns: NumberColumn[]) {
    const start = { sum: 0, count: 0, terms: 0, least: Infinity, most: -Infinity };
    this.#columns = columns.map((column) => ({ ...column, ...start }));
  }

  add(row: RawRow): void {
    let hasNumbers = false;
    for (const column of this.#columns) {
      const value = numberIn(row[column.position], column.style);
      if (value === undefined) continue;
      hasNumbers = true;
      column.sum += value;
      column.count++;
      if (value !== 0) column.terms++;
      column.least = Math.min(column.least, value);
      column.most = Math.max(column.most, value);
    }
    if (hasNumbers) this.#rows++;
  }

  mark(): Mark {
    const columns = this.#columns.map(({ sum, count, terms }) => ({ sum, count, terms }));
    return { rows: this.#rows, columns };
  }

  /** Compares a row with the rows that were added since a mark. */
  judge(row: RawRow, since: Mark): Verdict {
    const verdict = {
      rows: this.#rows - since.rows,
      figures: 0,
      sums: 0,
      longSums: 0,
      means: 0,
      denials: 0,
    };
    for (const [at, { position, style, least, most, ...now }] of this.#columns.entries()) {
      const cell = row[position];
      const value = numberIn(cell, style);
      if (value === undefined) continue;
      if (value !== 0) verdict.figures++;
      const before = since.columns[at]!;
      const [sum, count] = [now.sum - before.sum, now.count - before.count];
      if (holds(cell, style, sum, count)) {
        if (value !== 0) verdict.sums++;
        if (now.terms - before.terms > 1) verdict.longSums++;
      } else if (holds(cell, style, sum / count, 1) || value === Math.round(sum / count)) {
        verdict.means++;
      } else if ((value < least || value > most) && value !== verdict.rows) {
        // A rate, a balance or a count of the rows proves nothing either way.
        verdict.denials++;
      }
    }
    return verdict;
  }
}
