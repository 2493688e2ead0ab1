import fs from 'node:fs/promises';
import path from 'node:path';
import { queryValue, type Session } from '../database/database.ts';
import { log } from '../log.ts';
import { createBackup, type Installation } from './create.ts';

type Occasion = 'daily' | 'before-migration' | 'before-restore';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Oldest first, because each name holds its time. */
async function backupsFor(occasion: Occasion, directory: string): Promise<string[]> {
  const names = (await fs.readdir(directory)).sort();
  const isOurs = (name: string): boolean =>
    name.startsWith(`${occasion}-`) && name.endsWith('.tar.gz');
  return names.filter(isOurs).map((name) => path.join(directory, name));
}

export async function hasAccounts(session: Session): Promise<boolean> {
  return (
    (await queryValue(session, 'select exists (select from auth.users where not is_anonymous)')) ===
    true
  );
}

/** Adds a backup to the data folder, and then removes the occasion's ones beyond BACKUPS_KEPT. */
export async function keepBackup(installation: Installation, occasion: Occasion): Promise<string> {
  const { folder, settings } = installation;
  const time = new Date().toISOString().replace(/[:.]/g, '-');
  const file = path.join(folder.backups, `${occasion}-${time}.tar.gz`);
  await createBackup(installation, file);
  log.info({ file }, 'Made a backup');
  const others = (await backupsFor(occasion, folder.backups)).filter((other) => other !== file);
  const kept = Math.max(1, settings.BACKUPS_KEPT);
  for (const old of others.reverse().slice(kept - 1)) await fs.rm(old);
  return file;
}

export async function backUpDaily(installation: Installation): Promise<void> {
  const { folder, database } = installation;
  const newest = (await backupsFor('daily', folder.backups)).at(-1);
  const isDue = !newest || Date.now() - (await fs.stat(newest)).mtimeMs >= DAY_MS;
  if (isDue && (await hasAccounts(database))) await keepBackup(installation, 'daily');
}
