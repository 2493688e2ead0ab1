import type { Calendar } from './calendar.ts';
import type { Audience } from './publication.ts';
import type { DigestJob, RecordingJob } from './schedule.ts';

export interface AudienceJob extends Audience {
  id: string;
  version: number;
  boards: string[];
  /** Whether someone has it open. The rest are kept up only so that they open at once. */
  isWatched: boolean;
  /** It takes only the first results that it is sent. */
  isFrozen: boolean;
}

/** A runner's right to work for a workspace, with the jobs that there are of each kind. */
export interface Lease {
  id: string;
  workspace: string;
  calendar: Calendar;
  audiences?: AudienceJob[];
  alerts?: true;
  messages?: true;
  /** The ids of sources that are due, and of previews that someone is waiting for. */
  pulls?: string[];
  previews?: string[];
  recordings?: RecordingJob[];
  digests?: DigestJob[];
  /** The ids of datasets that need a new snapshot. */
  snapshots?: string[];
}

export interface ClaimedWork {
  /** The database's clock, in milliseconds. */
  now: number;
  /** Another workspace may be waiting. */
  more: boolean;
  leases: Lease[];
}

export interface RunnerStatus {
  /** `none` until one has first checked in, and `behind` while something watched is out of date. */
  state: 'none' | 'away' | 'behind' | 'current';
  since?: string;
  /** Why the work was given up for now. */
  problem?: string;
}
