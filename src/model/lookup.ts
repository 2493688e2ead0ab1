import type { Column, ColumnId, Lookup, NumberFormat } from './column.ts';
import type { Cell } from './row.ts';

const STEP = '>';

/** What a lookup asks of its source: one column's values, by the key that some others make. */
export interface LookupRequest {
  dataset: string;
  column: ColumnId;
  key: ColumnId[];
}

/** What a lookup column has learned from its source. */
export interface LookupState {
  format?: NumberFormat;
  /** Why it has no values at all. */
  problem?: string;
  /** How many rows are blank because several match them. It is 0 until the column is first read. */
  ambiguousRows: number;
}

/** A key as one of its rows spells it, and how many rows have it. */
export interface CountedKey {
  cells: Cell[];
  rows: number;
}

/** How a dataset's rows would fare under a lookup. */
export interface LookupPreview {
  rowCount: number;
  matched: number;
  /** Rows with a blank in their key, which match nothing. */
  blank: number;
  unmatched: number;
  ambiguous: number;
  /** The commonest keys that the source lacks. */
  missing: CountedKey[];
  /** The commonest keys that it has more than once, with the number of its rows that have them. */
  duplicates: CountedKey[];
}

export function requestOf({ dataset, column, on }: Lookup): LookupRequest {
  return { dataset, column, key: on.map(([, theirs]) => theirs) };
}

/** Lookups that ask the same share one answer, under this name. */
export function nameOfRequest({ dataset, column, key }: LookupRequest): string {
  return JSON.stringify([dataset, column, key]);
}

/** Names, for a filter, any column of the row that the lookup `via` matches. It is never stored. */
export function reachedColumnId(via: ColumnId, column: ColumnId): ColumnId {
  return via + STEP + column;
}

/** The dataset's own column that an id stands for: itself, or the lookup that it is reached by. */
export function ownColumnId(id: ColumnId): ColumnId {
  return id.split(STEP)[0]!;
}

/** The lookup behind a column, be it the dataset's own or a reached one. */
export function lookupOf(id: ColumnId, columns: readonly Column[]): Lookup | undefined {
  const own = ownColumnId(id);
  const lookup = columns.find((it) => it.id === own)?.lookup;
  return lookup && own !== id ? { ...lookup, column: id.slice(own.length + STEP.length) } : lookup;
}

/** Gives each lookup its source's format, unless it has one of its own. */
export function withSourceFormats(
  columns: Column[],
  formatOf: (column: Column) => NumberFormat | undefined,
): Column[] {
  return columns.map((column) => {
    const format = column.lookup && !column.format && formatOf(column);
    return format ? { ...column, format } : column;
  });
}
