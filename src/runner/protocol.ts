// What a runner and the process of one of its workspaces say to each other.
import type { Lease } from '../model/runner.ts';
import type { BackendAddress } from './backend.ts';

/** The operator's settings for reaching anything but the backend. */
export interface Outside {
  /** The private addresses, ranges and host names that may be contacted. */
  allowed: string[];
  /** Where links in messages lead. */
  siteUrl: string;
  smtpUrl?: string;
  mailFrom?: string;
  sheetsApiUrl: string;
}

/** Sent after each check-in. */
export interface Orders {
  backend: BackendAddress;
  outside: Outside;
  lease: Lease;
  /** How far the database's clock is ahead of this machine's. */
  clockSkew: number;
  /** Memory is short, so only what someone is waiting for may be held. */
  isLean: boolean;
}

export interface SourceOrders extends Pick<Orders, 'backend' | 'outside'> {
  lease: string;
  task: 'pull' | 'preview';
  /** Of the source, or of the preview. */
  id: string;
}

export type Report =
  /** `busyMs` is how long its busiest thread has been on one piece of work. */
  | { type: 'pulse'; bytes: number; busyMs: number }
  | { type: 'log'; level: 'info' | 'warn'; fields: object; message: string };

/** The part of pino's logger that a runner uses. */
export type Log = Record<'info' | 'warn', (fields: object, message: string) => void>;
