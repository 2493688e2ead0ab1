import type { ColumnId } from './column.ts';

export const MAX_NOTE_LENGTH = 120;

/** A few words pinned to some days of a dataset. */
export interface Note {
  id: string;
  text: string;
  /** Days, as `2026-03-09`. Both are included. */
  from: string;
  to?: string;
  /** Set if it is only about the rows with this value. */
  series?: { column: ColumnId; value: string };
  /** Whether screens and links show it. */
  is_public: boolean;
  /** The name of whoever saved it last. */
  author: string;
}
