import type { Column, ColumnDraft, ColumnId } from './column.ts';
import type { Metric } from './metric.ts';
import type { Note } from './note.ts';
import type { Parts } from './part.ts';
import type { RowChange, RowId } from './row.ts';
import type { Change } from './stream.ts';

export type FormerName = Pick<Column, 'id' | 'name'>;

export interface Dataset {
  id: string;
  workspace_id: string;
  name: string;
  columns: Column[];
  /** The names that columns had before they were renamed or deleted, the latest first. */
  former_names: FormerName[];
  /** Read them with `readMetrics`. Absent in a copy that an older version cached. */
  metrics?: Metric[];
  /** Absent in the same way. */
  notes?: Note[];
  key_columns: ColumnId[];
  /** The column by which it is made of parts, if it is. Any key includes it. */
  part_column: ColumnId | null;
  parts: Parts;
  /** How often data is expected, if anyone has said. */
  cadence_seconds: number | null;
  /** Retention: the newest rows and those of the last days, both by a column or by when written. */
  keep_rows: number | null;
  keep_days: number | null;
  keep_days_column: ColumnId | null;
  row_count: number;
  /** How many imports have changed it. */
  generation: number;
  created_at: string;
  /** When anyone or anything last wrote to its rows, changed or not. */
  updated_at: string;
  /** When a script or a further file last brought data. Null while it is kept by hand. */
  delivered_at: string | null;
  /** When a feed's request was last turned down. */
  refused_at: string | null;
  /** Equal to `updated_at` while its rows are as a restore left them. */
  restored_at?: string | null;
}

export interface DatasetChange extends Change, RowChange {
  /** Present when more than the rows changed. */
  dataset?: Dataset;
  /** The ids, in order, of the rows in `put` that are new. */
  added?: RowId[];
  updated_at?: string;
  delivered_at?: string | null;
  /** The parts that this delivered to. */
  parts?: Parts | null;
}

/** A draft patches the column of its name, or else adds one. Null takes a format away. */
export type ColumnChange =
  | ColumnDraft
  | ({ id: ColumnId } & { [Key in keyof ColumnDraft]?: ColumnDraft[Key] | null })
  | { id: ColumnId; removed: true };
