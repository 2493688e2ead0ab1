import type { Link } from '../../model/source.ts';
import type { Guard } from '../outbound/guard.ts';
import type { Outside } from '../protocol.ts';

export const PULL_LIMITS = { bytes: 100 * 1024 * 1024, ms: 5 * 60_000, pages: 1000 };

export interface Fetching {
  guard: Guard;
  outside: Outside;
  /** Ends when the pull's time is up. */
  signal: AbortSignal;
}

export interface FetchedFile {
  /** Its ending need not be right: the reader goes by content. */
  name: string;
  bytes: Uint8Array;
}

/** Gives all of a source as one file, or throws an `OutsideFailure`. It never gives a part. */
export type Fetcher = (link: Link, fetching: Fetching) => Promise<FetchedFile>;
