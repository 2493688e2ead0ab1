import type { Calendar } from './calendar.ts';
import type { Audience } from './publication.ts';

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
