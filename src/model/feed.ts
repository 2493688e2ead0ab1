import type { Column, ColumnDraft, ColumnId } from './column.ts';
import type { FormerName } from './dataset.ts';
import { IMPORT_MODES, type ImportCounts } from './import.ts';
import type { Confinement } from './part.ts';

export const FEED_PATH = '/functions/v1/ingest';

export const FEED_MODES = [...IMPORT_MODES, 'delete'] as const;
export type FeedMode = (typeof FEED_MODES)[number];

/** All that a feed key may know about its dataset. */
export interface FeedTarget {
  name: string;
  /** The stored ones. */
  columns: Column[];
  /** Of formulas and lookups. An older server does not say. */
  computed_names?: string[];
  former_names: FormerName[];
  key_columns: ColumnId[];
  part_column: ColumnId | null;
  /** The only part that the key may write to. */
  part: string | null;
  is_empty: boolean;
  /** Whether it keeps only its newest rows. */
  has_row_limit: boolean;
  time_zone: string;
}

/** What starts an import with a feed key. */
export interface FeedImportPlan extends Confinement {
  mode: string;
  source: string;
  new_columns: ColumnDraft[];
  /** By name, for a dataset that has neither a key nor rows. */
  key_columns?: string[];
}

export interface FeedKey {
  id: string;
  dataset_id: string;
  label: string;
  hint: string;
  created_at: string;
  used_at: string | null;
  /** The only part that it may write to. */
  part: string | null;
}

export interface FeedRequest {
  id: number;
  dataset_id: string;
  /** The key may have been revoked since. */
  key_id: string | null;
  key_label: string;
  mode: string;
  status: number;
  answer: ImportCounts | { message: string };
  received_at: string;
}
