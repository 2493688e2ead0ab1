import fs from 'node:fs/promises';
import path from 'node:path';
import { readMigrations } from '../../src/server/database/migrations.ts';
import { type Difference, differences, readCatalogue } from './catalogue.ts';
import {
  fileNameOf,
  isBlank,
  isDraft,
  migrationText,
  nextVersion,
  partsByHand,
} from './migration-file.ts';
import { planMigration } from './plan-migration.ts';
import { loadSchemas } from './schemas.ts';
import { applyAll, rehearse, type ScratchDatabase } from './scratch-database.ts';

export interface Request {
  /** The folder that holds `schemas/` and `migrations/`. */
  folder: string;
  /** Without one, nothing is written. */
  name?: string;
  /** Leaves out the generated parts. */
  onlyByHand?: boolean;
}

export interface Outcome {
  /** The migration, if there was anything for it to do. */
  file?: string;
  /** How the migrations still differ from the schemas. */
  remaining: Difference[];
  failure?: string;
}

/**
 * Writes the migration that takes the others to the schemas, in place of any draft of that name.
 * `database` must have no migrations, and has all of them afterwards.
 */
export async function writeNextMigration(
  database: ScratchDatabase,
  { folder, name, onlyByHand }: Request,
): Promise<Outcome> {
  const migrationsFolder = path.join(folder, 'migrations');
  const migrations = await readMigrations(migrationsFolder);
  const draft = migrations.findLast((m) => m.name === name && isDraft(m, migrationsFolder));
  const earlier = migrations.filter((migration) => migration !== draft);
  const byHand = partsByHand(draft?.sql);

  const schemas = await loadSchemas(database, path.join(folder, 'schemas'));
  await applyAll(database, earlier);
  const compare = async (): Promise<Difference[]> =>
    differences(await database.transaction(readCatalogue), schemas.catalogue);
  if (!name) return { remaining: await compare() };

  const plan = onlyByHand
    ? undefined
    : await rehearse(database, (session) => planMigration(session, schemas, byHand));
  const isWhole = plan && !plan.failure && plan.unwritten.length === 0;
  const statements = isWhole ? plan.statements : [byHand.tables, byHand.rows];
  const migration = { version: nextVersion(earlier, draft), name, sql: migrationText(statements) };

  // Renamed rather than removed, so that the parts by hand are on disk throughout.
  const file = path.join(migrationsFolder, fileNameOf(migration));
  if (draft) await fs.rename(path.join(migrationsFolder, fileNameOf(draft)), file);
  if (isWhole && statements.every(isBlank)) {
    await fs.rm(file, { force: true });
    return { remaining: await compare() };
  }
  await fs.writeFile(file, migration.sql);
  if (!isWhole) return { file, remaining: plan?.unwritten ?? [], failure: plan?.failure };

  await applyAll(database, [migration]);
  return { file, remaining: await compare() };
}
