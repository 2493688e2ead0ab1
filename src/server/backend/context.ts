import type { DataFolder, Secrets } from '../data-folder.ts';
import type { Database } from '../database/database.ts';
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

export interface Context extends Launch {
  database: Database;
  secrets: Secrets;
  outbox: Outbox;
  /** The ids of disabled accounts, whose access tokens may not have expired yet. */
  disabled: Set<string>;
}
