import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readMigrations } from '../../../src/server/database/migrations.ts';
import { ROOT, scratchFolder } from '../../support/cli.ts';
import { maintainOnce } from '../../support/team.ts';
import { fileServer } from '../helpers.ts';

const noMigrations = scratchFolder();
afterAll(() => fs.rmSync(noMigrations, { recursive: true }));
const server = await fileServer({ migrations: noMigrations, pglite: true });

/** Hosted's `postgres` role: no superuser, and not the owner of Supabase's own schemas. */
await server.sql(`
  create role deployer nosuperuser createrole bypassrls;
  grant anon, authenticated, service_role to deployer;
  grant create on database postgres to deployer;
  grant all on schema public, extensions to deployer with grant option;
  grant usage on schema auth, storage, realtime to deployer;
  grant select, insert, update, delete, references, trigger
    on all tables in schema auth, storage, realtime to deployer`);

/** Hosted lets that role write policies on these tables, though only an owner normally may. */
const ALLOWED_POLICY =
  /\b(create|alter|drop) policy\s+(if exists\s+)?("[^"]+"|\w+)\s+on\s+(realtime\.messages|storage\.(objects|buckets))\b[^;]*;/gi;

function deploy(sql: string) {
  const script = sql.replace(
    ALLOWED_POLICY,
    (policy) => `reset role; ${policy} set local role deployer;`,
  );
  return server.sql(
    `set local role deployer; set local search_path = public, extensions; ${script}`,
  );
}

test.each([
  'alter table realtime.messages enable row level security',
  'create index on auth.users (created_at)',
  'create function auth.helper() returns integer language sql return 1',
  'create table storage.extras ()',
])('the role cannot %s', async (sql) => {
  await expect(deploy(sql)).rejects.toMatchObject({ code: '42501' });
});

test('the migrations apply with only those privileges, and their functions then work', async () => {
  for (const { name, sql } of await readMigrations(path.join(ROOT, 'supabase/migrations'))) {
    await expect(deploy(sql), name).resolves.toBeDefined();
  }
  expect((await maintainOnce(server)).failures).toEqual([]);
  const owner = await server.signUp();
  expect((await owner.from('workspaces').select('name')).data).toHaveLength(1);
});
