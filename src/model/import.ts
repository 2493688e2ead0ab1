import type { Column, ColumnId } from './column.ts';
import type { Dataset } from './dataset.ts';
import type { Cell, Cells, RowId } from './row.ts';

export const IMPORT_MODES = ['append', 'merge', 'mirror', 'replace'] as const;
export type ImportMode = (typeof IMPORT_MODES)[number];

export interface ImportCounts {
  added: number;
  changed: number;
  removed: number;
  /** The dataset's rows afterwards. */
  rows: number;
  /** What a feed should know about how its rows were taken. */
  notices?: string[];
}

export type RowCounts = Omit<ImportCounts, 'rows' | 'notices'>;

export interface Import extends RowCounts {
  id: string;
  workspace_id: string;
  dataset_id: string;
  /** A `rewrite` changes the key or a column's type. */
  mode: ImportMode | 'rewrite' | 'restore';
  status: 'running' | 'committed' | 'cancelled' | 'interrupted';
  /** A file's name, or what was done. A restore has the source of the import that it undid. */
  source: string;
  /** How the file was read, as the importer left it. */
  settings: unknown;
  actor_id: string | null;
  actor_name: string;
  is_from_feed: boolean;
  /** The parts that it kept to, or null if it reached the whole dataset. */
  parts: string[] | null;
  /** The dates within which it removed rows, as cells of that column. */
  span_column: ColumnId | null;
  span_first: string | null;
  span_last: string | null;
  /** Null if it changed nothing. */
  generation: number | null;
  /** Whether the dataset can still be returned to how it was just before. */
  is_restorable: boolean;
  row_count: number | null;
  started_at: string;
  ended_at: string | null;
}

/** A new dataset's import. The description counts the rows that it has written so far. */
export interface FirstImport {
  id: string;
  status: 'running' | 'committed';
  dataset: Dataset;
}

/** What a preview rested on. The database refuses an import that would do more than it showed. */
export interface Shown extends Pick<
  Dataset,
  'updated_at' | 'generation' | 'columns' | 'key_columns' | 'part_column'
> {
  /** Rows with greater ids came later, and stay. */
  last_id: RowId;
  counts?: RowCounts;
}

/** The status of that refusal. */
export const PREVIEW_OUTDATED = 412;

export interface CellDifference {
  /** The row as the dataset has it. */
  row: Cells;
  column: ColumnId;
  /** Absent when the whole row goes. */
  after?: Cell;
}

/** What a restore would do, to the columns and to some or all of the rows. */
export interface RestorePreview
  extends RowCounts, Pick<Dataset, 'columns' | 'key_columns' | 'part_column'> {
  /** The parts that it keeps to, or null for the whole dataset. */
  parts: string[] | null;
  /** How many cells would lose what someone typed, and the first few. */
  typed: number;
  examples: CellDifference[];
  shown: Shown;
}

/** An answer about one stretch of a dataset's rows. Ask again after `next` until that is null. */
export type Stretch<Answer> = Answer & { next: RowId | null };

export interface Batch {
  /** JSON text: each row's cells by column id, on a line of its own. */
  rows: string;
  /** How much of the whole has been sent once this one has, from 0 to 1. */
  progress: number;
}

export type BeginAnswer =
  { status: 'running'; columns: Column[] } | { status: 'waiting' | 'clearing' | 'keying' };

/** An `early` batch overtook the one before it, and was not stored. */
export type BatchAnswer = { status: 'written' | 'early' };

export type FinishAnswer =
  { status: 'running'; progress: number } | ({ status: 'committed' } & ImportCounts);
