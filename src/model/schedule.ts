// What a runner does by the clock: recording metrics, and sending digests.
import type { Cell } from './row.ts';

export const RECORDING_UNITS = ['hour', 'day', 'week'] as const;
export type RecordingUnit = (typeof RECORDING_UNITS)[number];

export interface Tracker {
  id: string;
  workspace_id: string;
  dataset_id: string;
  metric_id: string;
  group_column: string | null;
  every: RecordingUnit;
  /** The dataset that it records into. */
  history_id: string;
  due_at: string;
  recorded_at: string | null;
  /** Why the last period is a gap. */
  problem: string | null;
}

export interface Digest {
  id: string;
  workspace_id: string;
  board_id: string;
  /** ISO weekdays. They count only without a `day_of_month`. */
  days: number[];
  day_of_month: number | null;
  /** As "08:00", by the workspace's clocks. */
  time: string;
  destinations: string[];
  due_at: string;
  is_asked: boolean;
  sent_at: string | null;
  problem: string | null;
}

/** A schedule's turn that has come. The database takes each once. */
export interface Turn {
  id: string;
  turn: number;
  dueAt: number;
}

export interface RecordingJob extends Turn {
  dataset: string;
  metric: string;
  groupBy?: string;
  every: RecordingUnit;
  /** Those recorded last time. */
  groups: Cell[];
}

export interface DigestJob extends Turn {
  board: string;
}
