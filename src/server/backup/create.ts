import fs from 'node:fs/promises';
import path from 'node:path';
import * as tar from 'tar';
import type { DataFolder, Secrets } from '../data-folder.ts';
import type { Database, Session } from '../database/database.ts';
import { appliedVersions } from '../database/migrations.ts';
import { writeAtomically } from '../durable-files.ts';
import { codeOf } from '../errors.ts';
import { objectFileName } from '../lite/disk-objects.ts';
import type { Settings } from '../settings.ts';
import { FORMAT, type Manifest } from './manifest.ts';
import { dumpTable, listSequences, listTables } from './tables.ts';

/** What a backup copies, and a restore replaces. */
export interface Installation {
  settings: Settings;
  folder: DataFolder;
  database: Database;
  secrets: Secrets;
  /** Runs work that may rightly hold the database for longer than a hang would be allowed to. */
  whileBusy: <T>(work: () => Promise<T>) => Promise<T>;
}

/** An object's file is replaced and never changed, so a hard link is as good as a copy. */
async function stageObjects(session: Session, from: string, to: string): Promise<void> {
  const { rows } = await session.query<{ bucket_id: string; name: string }>(
    'select bucket_id, name from storage.objects',
  );
  for (const { bucket_id, name } of rows) {
    const file = objectFileName(bucket_id, name);
    const [source, target] = [path.join(from, file), path.join(to, file)];
    await fs
      .link(source, target)
      .catch(() => fs.copyFile(source, target))
      .catch((error: unknown) => {
        const wasJustRemoved = codeOf(error) === 'ENOENT';
        if (!wasJustRemoved) throw error;
      });
  }
}

async function stageSnapshot(
  session: Session,
  { folder, secrets }: Installation,
  stage: string,
): Promise<void> {
  await session.script('set transaction isolation level repeatable read read only');
  await session.script('set local statement_timeout = 0');
  const manifest: Manifest = {
    format: FORMAT,
    createdAt: new Date().toISOString(),
    migrations: await appliedVersions(session),
    secrets,
    tables: [],
    sequences: await listSequences(session),
  };
  await stageObjects(session, folder.objects, path.join(stage, 'objects'));
  for (const [index, table] of (await listTables(session)).entries()) {
    const rows = await dumpTable(session, table, path.join(stage, `tables/${index}.jsonl`));
    manifest.tables.push({ name: table.name, rows });
  }
  await fs.writeFile(path.join(stage, 'manifest.json'), JSON.stringify(manifest, null, 2));
}

/**
 * Writes the database as of one moment, with the uploaded files and the secrets, to `file`.
 * Meanwhile they lie unpacked in `scratch`.
 */
export async function createBackup(
  installation: Installation,
  file: string,
  scratch = installation.folder.scratch,
): Promise<void> {
  const { database, whileBusy } = installation;
  const stage = await fs.mkdtemp(path.join(scratch, 'backup-'));
  try {
    for (const name of ['tables', 'objects']) await fs.mkdir(path.join(stage, name));
    await database.transaction((session) =>
      whileBusy(() => stageSnapshot(session, installation, stage)),
    );
    await writeAtomically(file, async (draft) => {
      await fs.writeFile(draft, '', { mode: 0o600 });
      const options = {
        file: draft,
        cwd: stage,
        gzip: { level: 3 },
        portable: true,
        maxReadSize: 1 << 20,
      };
      await tar.create(options, ['manifest.json', 'tables', 'objects']);
    });
  } finally {
    await fs.rm(stage, { recursive: true, force: true });
  }
}
