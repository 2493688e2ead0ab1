import fs from 'node:fs/promises';
import path from 'node:path';
import { getAuthSchemaSql, getStorageSchemaSql } from '@supabase/lite';
import { codeOf, messageOf, OperatorError } from '../errors.ts';
import { queryValue, type Session } from './database.ts';
import platform from './platform.sql?raw';

export interface Migration {
  version: string;
  name: string;
  sql: string;
}

export async function readMigrations(directory: string): Promise<Migration[]> {
  const migrations: Migration[] = [];
  for (const file of (await fs.readdir(directory)).sort()) {
    const [, version, name] = /^(\d+)_(.*)\.sql$/.exec(file) ?? [];
    if (version === undefined || name === undefined) continue;
    migrations.push({ version, name, sql: await fs.readFile(path.join(directory, file), 'utf8') });
  }
  return migrations;
}

export async function appliedVersions(session: Session): Promise<string[]> {
  const table = 'supabase_migrations.schema_migrations';
  if (!(await queryValue(session, `select to_regclass('${table}') is not null`))) return [];
  const { rows } = await session.query<{ version: string }>(`select version from ${table}`);
  return rows.map((row) => row.version).sort();
}

/** The migrations that `versions` lacks. Refuses data, named by `holder`, from a newer release. */
export function pendingMigrations(
  migrations: Migration[],
  versions: string[],
  holder: string,
): Migration[] {
  const unknown = versions.find((version) => !migrations.some((m) => m.version === version));
  if (unknown !== undefined) {
    throw new OperatorError(
      `${holder} comes from a newer release of Tallywall (it has migration ${unknown}). ` +
        'Nothing was changed. Upgrade Tallywall to open it.',
    );
  }
  return migrations.filter((migration) => !versions.includes(migration.version));
}

export async function installPlatform(session: Session): Promise<void> {
  try {
    // Lite's `ensureSystemSchema()` would create its tables too, but it hides any failure.
    await session.script([getAuthSchemaSql(), getStorageSchemaSql(), platform].join(';\n'));
  } catch (error) {
    if (codeOf(error) !== '42501') throw error;
    throw new OperatorError(
      `The login in DATABASE_URL lacks a right: ${messageOf(error)}. It must own the database ` +
        'and be a member of the roles anon, authenticated and service_role (see docs/operating.md).',
    );
  }
}

/** Call inside a transaction. */
export async function applyMigration(session: Session, migration: Migration): Promise<void> {
  const { version, name, sql } = migration;
  try {
    await session.script(
      'set local statement_timeout = 0; set local search_path = public, extensions',
    );
    await session.script(sql);
  } catch (error) {
    throw new OperatorError(
      `Migration ${version}_${name} failed and was rolled back: ${messageOf(error)}`,
    );
  }
  await session.query(
    'insert into supabase_migrations.schema_migrations (version, name) values ($1, $2)',
    [version, name],
  );
}
