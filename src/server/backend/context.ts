import type { Installation } from '../backup/create.ts';
import type { DataFolder } from '../data-folder.ts';
import type { LiveSessions } from '../auth/live-sessions.ts';
import type { Outbox } from '../mail/outbox.ts';
import type { Settings } from '../settings.ts';

/** What the supervisor tells a backend process when it starts one. */
export interface Launch {
  settings: Settings;
  folder: DataFolder;
  /** Where emailed links lead, unless the request came from another of `origins`. */
  siteUrl: string;
  /** Every address under which this server is known. */
  origins: string[];
}

export interface Context extends Launch, Installation {
  outbox: Outbox;
  sessions: LiveSessions;
}
