import type { ColumnId } from './column.ts';

/** A `date` is `YYYY-MM-DD`, a `datetime` is UTC ISO with milliseconds, and a blank is null. */
export type Cell = string | number | boolean | null;

/** A whole row leaves its blanks out. In a patch, null clears a cell and absence leaves it alone. */
export type Cells = Partial<Record<ColumnId, Cell>>;

/**
 * Ids rise in the order rows were added. Rows that the database has not confirmed yet take
 * theirs from `FIRST_DRAFT_ROW_ID` up, so they sort last.
 */
export type RowId = number;
export const FIRST_DRAFT_ROW_ID = 2 ** 52;

/** Both ends are included. */
export type IdSpan = [first: RowId, last: RowId];

export type Row = [id: RowId, cells: Cells];

/** Whole rows rather than patches, so that applying a change twice is harmless. */
export interface RowChange {
  put?: Row[];
  remove?: RowId[];
}

/** One step in a row's history. `written` is for a row whose earlier cells are no longer known. */
export interface RowEvent {
  kind: 'added' | 'changed' | 'written';
  at: string;
  /** A name, if it is still known. */
  by?: string | null;
  /** Set if it stands for this many edits, the last of which was `at`. */
  count?: number;
  /** The file's name, or what was done, if an import did it. */
  import?: string | null;
  cells: Record<string, [before: Cell, after: Cell]> | null;
}
