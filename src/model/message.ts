import type { Status } from './standing.ts';

export type DestinationKind =
  'inbox' | 'email' | 'slack' | 'teams' | 'discord' | 'webhook' | 'wall';

export interface Destination {
  id: string;
  workspace_id: string;
  /** Set for a member's own inbox or email, which has no name. */
  user_id: string | null;
  kind: DestinationKind;
  name: string;
  /** The host that it is on, or an email address. */
  hint: string | null;
  /** A wall with none is every screen. */
  screen_id: string | null;
  sent_at: string | null;
  failing_since: string | null;
  problem: string | null;
  is_disabled: boolean;
  is_testing: boolean;
}

/** One widget of a digest. */
export interface Section {
  title: string;
  figure?: string;
  verdict?: { status: Status; label: string };
  notes: string[];
  /** `share` is a bar's length, from 0 to 1. */
  bars?: { label: string; value: string; share: number }[];
  table?: { head: string[]; rows: string[][]; isNumeric: boolean[] };
}

/** What is said, whatever it is sent by. All of it is plain text, and may come from cells. */
export interface Message {
  type: string;
  title: string;
  lines: string[];
  sections?: Section[];
  /** How old the data is, as a sentence. */
  age?: string;
  /** Of its link, within the site. */
  path: string;
  /** Where a recipient can stop it. */
  stopPath?: string;
  isCelebration?: boolean;
  /** For programs. */
  data?: object;
}

export interface InboxMessage {
  id: number;
  workspace_id: string;
  content: Message;
  created_at: string;
  is_read: boolean;
}

/** As a runner reads it. */
export interface OutgoingMessage {
  id: string;
  content: Message;
  createdAt: string;
  attempts: number;
  waitMs: number;
  destination: {
    id: string;
    kind: Exclude<DestinationKind, 'inbox' | 'wall'>;
    address: string;
    secret?: string;
  };
}
