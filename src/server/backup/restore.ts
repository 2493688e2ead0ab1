import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import * as tar from 'tar';
import { writeSecrets } from '../data-folder.ts';
import { hasFunction, type Session } from '../database/database.ts';
import {
  applyMigration,
  installPlatform,
  type Migration,
  pendingMigrations,
  readMigrations,
} from '../database/migrations.ts';
import { flush } from '../durable-files.ts';
import { codeOf, messageOf, OperatorError } from '../errors.ts';
import { hasAccounts, keepBackup } from './automatic.ts';
import type { Installation } from './create.ts';
import { FORMAT, type Manifest, manifestSchema } from './manifest.ts';
import { DATA_SCHEMAS, listTables, loadTable, withoutConstraints } from './tables.ts';

export interface Restored {
  createdAt: string;
  /** Where the data that was replaced has been kept. */
  previous?: string;
}

const ENTRY = /^(manifest\.json|tables\/\d+\.jsonl|objects\/[0-9a-f]{64})$/;

const SET_SESSIONS_ASIDE = `
  create temporary table kept_sessions on commit drop as table auth.sessions;
  create temporary table kept_tokens on commit drop as table auth.refresh_tokens`;

/** Open pages hold newer tokens than the backup knows, and would otherwise be signed out. */
const PUT_SESSIONS_BACK = `
  delete from auth.sessions;
  insert into auth.sessions select * from kept_sessions where user_id in (select id from auth.users);
  insert into auth.refresh_tokens
  select * from kept_tokens where session_id in (select id from auth.sessions)`;

const discard = (): Writable => new Writable({ write: (_chunk, _encoding, done) => done() });

async function unpack(file: string, stage: string): Promise<Manifest> {
  try {
    // Read through first, so that the checksum at the end is known good before anything is written.
    await pipeline(createReadStream(file), createGunzip(), discard());
    await tar.extract({
      file,
      maxDecompressionRatio: Infinity,
      cwd: stage,
      strict: true,
      preserveOwner: false,
      filter: (name, entry) => ENTRY.test(name) && 'type' in entry && entry.type === 'File',
    });
    const manifest = JSON.parse(await fs.readFile(path.join(stage, 'manifest.json'), 'utf8')) as {
      format: number;
    };
    if (manifest.format <= FORMAT) return manifestSchema.parse(manifest);
  } catch (error) {
    if (codeOf(error) === 'ENOSPC')
      throw new OperatorError('The disk has no room to unpack the backup.');
    throw new OperatorError('That file is not a Tallywall backup, or it is damaged.');
  }
  throw new OperatorError(
    'The backup comes from a newer release of Tallywall. Nothing was changed.',
  );
}

async function loadData(session: Session, manifest: Manifest, stage: string): Promise<void> {
  const tables = await listTables(session);
  await withoutConstraints(session, tables, async () => {
    await session.script(`truncate ${tables.map(({ name }) => name).join(', ')}`);
    for (const [index, { name, rows }] of manifest.tables.entries()) {
      const table = tables.find((candidate) => candidate.name === name);
      if (!table) throw new Error(`no migration creates the table ${name}`);
      const loaded = await loadTable(session, table, path.join(stage, `tables/${index}.jsonl`));
      if (loaded !== rows) throw new Error(`${name} has ${loaded} of its ${rows} rows`);
    }
  });
  for (const { name, value } of manifest.sequences) {
    await session.query('select setval($1::text::regclass, $2::text::bigint)', [name, value]);
  }
}

/** Rebuilds the schema as it was, fills it, and then brings it up to date. */
async function rebuild(
  session: Session,
  migrations: Migration[],
  manifest: Manifest,
  stage: string,
): Promise<void> {
  await session.script(
    `drop schema if exists ${DATA_SCHEMAS.join(', ')}, realtime, supabase_migrations cascade`,
  );
  await installPlatform(session);
  const isOld = ({ version }: Migration): boolean => manifest.migrations.includes(version);
  for (const migration of migrations.filter(isOld)) await applyMigration(session, migration);
  await loadData(session, manifest, stage);
  for (const migration of migrations.filter((m) => !isOld(m)))
    await applyMigration(session, migration);
  if (await hasFunction(session, 'private.after_restore()')) {
    await session.script('select private.after_restore()');
  }
}

/** Returns their names. */
async function moveObjectsIn(stage: string, directory: string): Promise<Set<string>> {
  const staged = path.join(stage, 'objects');
  await fs.mkdir(staged, { recursive: true });
  const names = await fs.readdir(staged);
  for (const name of names) {
    flush(path.join(staged, name));
    await fs.rename(path.join(staged, name), path.join(directory, name));
  }
  flush(directory);
  return new Set(names);
}

async function replaceAll(
  installation: Installation,
  migrations: Migration[],
  manifest: Manifest,
  stage: string,
): Promise<void> {
  const { database, folder, secrets } = installation;
  const isOwnBackup = manifest.secrets.jwtSecret === secrets.jwtSecret;
  const objects = await database
    .transaction(async (session) => {
      await session.script('set local statement_timeout = 0');
      if (isOwnBackup) await session.script(SET_SESSIONS_ASIDE);
      await rebuild(session, migrations, manifest, stage);
      if (isOwnBackup) await session.script(PUT_SESSIONS_BACK);
      return moveObjectsIn(stage, folder.objects);
    })
    .catch((error: unknown) => {
      throw new OperatorError(
        `The restore failed and the database is unchanged: ${messageOf(error)}`,
      );
    });
  await writeSecrets(folder, manifest.secrets);
  for (const name of await fs.readdir(folder.objects)) {
    if (!objects.has(name)) await fs.rm(path.join(folder.objects, name), { force: true });
  }
}

/** Replaces everything with the backup in `file`. The backend must be restarted afterwards. */
export async function restoreBackup(
  installation: Installation,
  file: string,
  force: boolean,
): Promise<Restored> {
  const { database, folder, settings, whileBusy } = installation;
  const isInUse = await hasAccounts(database);
  if (isInUse && !force) {
    throw new OperatorError(
      'There are accounts here already. Add --force to replace everything with the backup.',
    );
  }
  const stage = await fs.mkdtemp(path.join(folder.scratch, 'restore-'));
  try {
    const manifest = await unpack(file, stage);
    const migrations = await readMigrations(settings.TALLYWALL_MIGRATIONS);
    pendingMigrations(migrations, manifest.migrations, 'The backup');
    const previous = isInUse ? await keepBackup(installation, 'before-restore') : undefined;
    await whileBusy(() => replaceAll(installation, migrations, manifest, stage));
    return { createdAt: manifest.createdAt, previous };
  } finally {
    await fs.rm(stage, { recursive: true, force: true });
  }
}
