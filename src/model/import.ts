import type { Column } from './column.ts';

export const IMPORT_MODES = ['append', 'merge', 'mirror', 'replace'] as const;
export type ImportMode = (typeof IMPORT_MODES)[number];

/** How many of a dataset's latest imports can be undone; `private.generations_kept()` in SQL. */
export const GENERATIONS_KEPT = 6;

export interface ImportCounts {
  added: number;
  changed: number;
  removed: number;
  /** The dataset's rows afterwards. */
  rows: number;
}

export interface Import extends Omit<ImportCounts, 'rows'> {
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
  generation: number;
  row_count: number | null;
  started_at: string;
  ended_at: string | null;
}

export interface Batch {
  /** JSON text: each row's cells by column id, on a line of its own. */
  rows: string;
  /** How much of the whole has been sent once this one has, from 0 to 1. */
  progress: number;
}

export type BeginAnswer =
  { status: 'running'; columns: Column[] } | { status: 'waiting' | 'clearing' };

/** An `early` batch overtook the one before it, and was not stored. */
export type BatchAnswer = { status: 'written' | 'early' };

export type FinishAnswer =
  { status: 'running'; progress: number } | ({ status: 'committed' } & ImportCounts);
