import fs from 'node:fs/promises';
import net from 'node:net';
import path from 'node:path';
import pRetry from 'p-retry';
import { keepBackup } from '../backup/automatic.ts';
import type { Installation } from '../backup/create.ts';
import { releaseReserveIfNeeded } from '../backup/reserve.ts';
import type { DataFolder } from '../data-folder.ts';
import type { Database } from '../database/database.ts';
import { withHostedTimeouts } from '../database/hosted-timeouts.ts';
import {
  appliedVersions,
  applyMigration,
  installPlatform,
  pendingMigrations,
  readMigrations,
} from '../database/migrations.ts';
import { writeAtomically } from '../durable-files.ts';
import { OperatorError } from '../errors.ts';
import { takeLock } from '../folder-lock.ts';
import { log } from '../log.ts';
import type { Launch } from './context.ts';

/** The backend of a server that was killed takes a moment to follow it. */
async function awaitLock(root: string): Promise<void> {
  const holder = net.createServer((socket) => socket.destroy());
  async function take(): Promise<void> {
    if (await takeLock(root, 'database', holder)) return;
    throw new OperatorError(`Another process has the database in ${root} open.`);
  }
  await pRetry(take, {
    retries: 50,
    minTimeout: 100,
    factor: 1,
    shouldRetry: ({ error }) => error instanceof OperatorError,
  });
}

/** Opening a database writes to it, so a newer one is recognised by a note kept beside it. */
async function refuseNewerFolder({ folder, settings }: Launch): Promise<void> {
  const noted = await fs.readFile(folder.migrations, 'utf8').catch(() => '');
  const migrations = await readMigrations(settings.TALLYWALL_MIGRATIONS);
  pendingMigrations(
    migrations,
    noted.split('\n').filter(Boolean),
    `The data folder ${folder.root}`,
  );
}

/** Makes the subfolders, and clears away what a crash left half written. */
async function tidy(folder: DataFolder): Promise<void> {
  await fs.rm(folder.scratch, { recursive: true, force: true });
  for (const directory of [folder.objects, folder.uploads, folder.backups, folder.scratch]) {
    await fs.mkdir(directory, { recursive: true, mode: 0o700 });
    for (const name of await fs.readdir(directory)) {
      if (name.endsWith('.part')) await fs.rm(path.join(directory, name));
    }
  }
}

export async function openDatabase(launch: Launch): Promise<Database> {
  const { folder, settings } = launch;
  if (!settings.DATABASE_URL) await refuseNewerFolder(launch);
  await awaitLock(folder.root);
  await tidy(folder);
  await releaseReserveIfNeeded(folder);
  if (settings.DATABASE_URL) {
    const { openPostgres } = await import('../database/postgres.ts');
    const database = await openPostgres(settings.DATABASE_URL, settings.HANG_SECONDS);
    return settings.HOSTED_TIMEOUTS ? withHostedTimeouts(database) : database;
  }
  const { openPglite } = await import('../database/pglite.ts');
  return openPglite(folder.database);
}

export async function migrate(installation: Installation): Promise<void> {
  const { database, folder, settings } = installation;
  const migrations = await readMigrations(settings.TALLYWALL_MIGRATIONS);
  const applied = await appliedVersions(database);
  const pending = pendingMigrations(migrations, applied, 'The database');
  if (applied.length > 0 && pending.length > 0 && settings.BACKUPS_KEPT > 0) {
    await keepBackup(installation, 'before-migration');
  }
  await database.transaction(installPlatform);
  for (const migration of pending) {
    await database.transaction((session) => applyMigration(session, migration));
    log.debug({ version: migration.version }, 'Applied a migration');
  }
  if (database.kind === 'postgres') return;
  const versions = migrations.map(({ version }) => `${version}\n`).join('');
  const noted = await fs.readFile(folder.migrations, 'utf8').catch(() => '');
  if (noted !== versions)
    await writeAtomically(folder.migrations, (draft) => fs.writeFile(draft, versions));
}
