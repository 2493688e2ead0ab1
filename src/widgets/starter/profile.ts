import type { Column, ColumnId } from '../../model/column.ts';
import type { Cell, Row } from '../../model/row.ts';

/** What a sample of rows shows of one column. */
export interface Profile {
  column: Column;
  /** As `plainName` gives it. */
  name: string;
  /** Without the blanks. */
  values: Cell[];
  distinct: number;
  /** The fraction of cells that are not blank. */
  filled: number;
}

/** In lower case, with spaces between the words of `unitPrice` and `unit_price`. */
export function plainName(name: string): string {
  return name
    .replaceAll(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replaceAll(/[_.-]+/g, ' ')
    .trim()
    .toLowerCase();
}

/** Matches a plain name that holds one of these words, or its plural. */
export function words(list: string): RegExp {
  return new RegExp(`\\b(${list.trim().replaceAll(/\s+/g, '|')})s?\\b`);
}

export function profile(column: Column, sample: readonly Row[]): Profile {
  const values = sample
    .map(([, cells]) => cells[column.id] ?? null)
    .filter((cell) => cell !== null);
  const filled = sample.length > 0 ? values.length / sample.length : 1;
  return { column, name: plainName(column.name), values, distinct: new Set(values).size, filled };
}

/** The rows for each of a column's values, blanks apart. */
export function rowsByValue(rows: readonly Row[], column: ColumnId): Map<Cell, Row[]> {
  const groups = new Map<Cell, Row[]>();
  for (const row of rows) {
    const value = row[1][column] ?? null;
    if (value === null) continue;
    const group = groups.get(value);
    if (group) group.push(row);
    else groups.set(value, [row]);
  }
  return groups;
}

export function sumOf(rows: readonly Row[], column: ColumnId): number {
  return rows.reduce((sum, [, cells]) => sum + Number(cells[column] ?? 0), 0);
}
