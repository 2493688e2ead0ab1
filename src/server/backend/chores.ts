import { backUpDaily } from '../backup/automatic.ts';
import { keepUp } from '../database/upkeep.ts';
import type { Fetch } from '../lite/app.ts';
import { pruneAuthHistory } from '../lite/auth-history.ts';
import { log } from '../log.ts';
import { pruneMessages } from '../realtime/store.ts';
import type { ResumableUploads } from '../uploads/resumable.ts';
import type { Context } from './context.ts';
import { maintain } from './maintenance.ts';
import { whileBusy } from './supervision.ts';

/** Runs `chore` again and again, with a pause after each run, whether or not it failed. */
function repeat(
  name: string,
  chore: () => Promise<unknown>,
  seconds: number,
  first = seconds,
): void {
  setTimeout(() => {
    void chore()
      .catch((err: unknown) => log.error({ err }, `${name} failed`))
      .finally(() => repeat(name, chore, seconds));
  }, first * 1000);
}

export function startChores(context: Context, storage: Fetch, uploads: ResumableUploads): void {
  const { database, sessions, settings } = context;
  const minute = settings.MAINTAIN_SECONDS;
  const hour = 60 * minute;
  repeat('maintain()', () => maintain(context, storage), minute);
  // Sessions also end in SQL, as when an unused anonymous user is removed.
  repeat('Reviewing sessions', () => sessions.review(), minute);
  repeat('Pruning messages', () => pruneMessages(database), minute);
  repeat('Pruning sign-in history', () => pruneAuthHistory(database), hour, minute);
  repeat('Removing expired uploads', () => uploads.removeExpired(), hour, minute);
  if (settings.BACKUPS_KEPT > 0) {
    repeat('The daily backup', () => backUpDaily(context, settings.BACKUPS_KEPT), hour, minute);
  }
  if (database.kind === 'pglite') {
    // Often, because a table that has just been filled is slow to read until it is analysed.
    repeat('Database upkeep', () => keepUp(database, whileBusy), Math.min(minute, 5));
  }
}
