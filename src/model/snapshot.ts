/** A dataset's rows as the runner has stored them, in the format of docs/development/snapshots.md. */
export interface StoredSnapshot {
  id: string;
  /** The change to catch up from. */
  seq: number;
  rows: number;
  parts: number;
}
