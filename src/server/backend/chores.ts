import { setImmediate as yieldToRequests } from 'node:timers/promises';
import { pruneSignIns } from '../auth/sessions.ts';
import { backUpDaily } from '../backup/automatic.ts';
import { hasFunction, queryValue } from '../database/database.ts';
import { Upkeep } from '../database/upkeep.ts';
import type { Fetch } from '../lite/app.ts';
import { log } from '../log.ts';
import { type MaintenanceReport, maintainUntilDone } from '../maintenance.ts';
import { pruneMessages } from '../realtime/store.ts';
import type { ResumableUploads } from '../uploads/resumable.ts';
import type { Context } from './context.ts';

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

/** What pg_cron and the Edge Function do on a hosted project. */
async function maintain({ database, secrets }: Context, storage: Fetch): Promise<void> {
  if (!(await hasFunction(database, 'public.maintain()'))) return;
  const { failures } = await maintainUntilDone({
    async step() {
      await yieldToRequests();
      return (await queryValue(database, 'select public.maintain()')) as MaintenanceReport;
    },
    async removeFiles(bucket, names) {
      const response = await storage(
        new Request(`http://backend/storage/v1/object/${encodeURIComponent(bucket)}`, {
          method: 'DELETE',
          headers: { apikey: secrets.secretKey, 'content-type': 'application/json' },
          body: JSON.stringify({ prefixes: names }),
        }),
      );
      if (!response.ok) throw new Error(`${bucket} answered ${response.status}`);
      return ((await response.json()) as unknown[]).length;
    },
  });
  for (const failure of failures) log.error({ failure }, 'A clean-up chore failed');
}

export function startChores(context: Context, storage: Fetch, uploads: ResumableUploads): void {
  const { database, sessions, settings, whileBusy } = context;
  const minute = settings.MAINTAIN_SECONDS;
  const hour = 60 * minute;
  repeat('maintain()', () => maintain(context, storage), minute);
  // Sessions also end in SQL, as when an unused anonymous user is removed.
  repeat('Reviewing sessions', () => sessions.review(), minute);
  repeat('Pruning messages', () => pruneMessages(database), minute);
  repeat('Pruning sign-in history', () => pruneSignIns(database), hour, minute);
  repeat('Removing expired uploads', () => uploads.removeExpired(), hour, minute);
  if (settings.BACKUPS_KEPT > 0) {
    repeat('The daily backup', () => backUpDaily(context), hour, minute);
  }
  if (database.kind === 'pglite') {
    const upkeep = new Upkeep(database, whileBusy);
    // Often, because a table that has just been filled is slow to read until it is analysed.
    repeat('Database upkeep', () => upkeep.round(), Math.min(minute, 5));
  }
}
