import fs from 'node:fs/promises';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../database/database.ts';
import {
  appliedVersions,
  applyMigration,
  installPlatform,
  pendingMigrations,
  readMigrations,
} from '../database/migrations.ts';
import { OperatorError } from '../errors.ts';
import { takeLock } from '../folder-lock.ts';
import { log } from '../log.ts';
import type { Context, Launch } from './context.ts';

/** The backend of a server that was killed takes a moment to follow it. */
async function awaitLock(root: string): Promise<void> {
  const holder = net.createServer((socket) => socket.destroy());
  for (let attempt = 0; attempt < 50; attempt++) {
    if (await takeLock(root, 'database', holder)) return;
    await sleep(100);
  }
  throw new OperatorError(`Another process has the database in ${root} open.`);
}

export async function openDatabase({ folder, settings }: Launch): Promise<Database> {
  await awaitLock(folder.root);
  await fs.rm(folder.scratch, { recursive: true, force: true });
  for (const directory of [folder.objects, folder.uploads, folder.scratch]) {
    await fs.mkdir(directory, { recursive: true, mode: 0o700 });
  }
  if (settings.DATABASE_URL) {
    const { openPostgres } = await import('../database/postgres.ts');
    return openPostgres(settings.DATABASE_URL, settings.HANG_SECONDS);
  }
  const { openPglite } = await import('../database/pglite.ts');
  return openPglite(folder.database);
}

export async function migrate({ database, settings }: Context): Promise<void> {
  const migrations = await readMigrations(settings.TALLYWALL_MIGRATIONS);
  const applied = await appliedVersions(database);
  const pending = pendingMigrations(migrations, applied, 'The database');
  await database.transaction(installPlatform);
  for (const migration of pending) {
    await database.transaction((session) => applyMigration(session, migration));
    log.debug({ version: migration.version }, 'Applied a migration');
  }
}
