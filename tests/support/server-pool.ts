/**
 * Starting a server costs more than most tests do, so each test process keeps the ones that it has
 * finished with, and empties them for the next test. No two tests use one at the same time.
 */
import fs from 'node:fs';
import path from 'node:path';
import { DATA_SCHEMAS } from '../../src/server/backup/tables.ts';
import { dataFolder } from '../../src/server/data-folder.ts';
import { FIXTURE_MIGRATIONS, PRODUCT_MIGRATIONS } from './databases.ts';
import { launchServer, type ServerOptions, type ServerProcess } from './server-process.ts';

const IN_DATA_SCHEMAS = `in ('${[...DATA_SCHEMAS, 'realtime'].join("', '")}')`;

/** Any change to a definition or a grant writes a new version of a row in one of these. */
const CATALOGUES = 'attribute class constraint namespace policy proc rewrite trigger'.split(' ');
const SCHEMA_VERSION = `
  select count(*) || ' ' || sum(xmin::text::bigint) as version
  from (${CATALOGUES.map((name) => `select xmin from pg_${name}`).join(' union all ')}) as entries`;

const TABLES = `
  select format('%I.%I', schemaname, tablename) as name
  from pg_tables where schemaname ${IN_DATA_SCHEMAS}`;

const SEQUENCE_RESETS = `
  select format('select setval(%L, %s, %L)', format('%I.%I', schemaname, sequencename),
    coalesce(last_value, start_value), last_value is not null) as statement
  from pg_sequences where schemaname ${IN_DATA_SCHEMAS}`;

/** Writes the script that puts back the rows and sequences that the database has now. */
async function resetScript({ sql }: ServerProcess) {
  const tables = (await sql<{ name: string }>(TABLES)).map(({ name }) => name);
  const rowInserts = tables.map(
    (name) => `
      select format('insert into ${name} select (%L::${name}).*', (whole.*)::text) as statement
      from ${name} as whole`,
  );
  const refills = await sql([...rowInserts, SEQUENCE_RESETS].join(' union all '));
  return [
    'reset all',
    // No trigger fires, and no foreign key minds the order.
    'set local session_replication_role = replica',
    `truncate ${tables.join(', ')}`,
    `delete from pg_statistic where starelid = any ('{${tables.join(',')}}'::regclass[])`,
    ...refills.map(({ statement }) => statement),
  ].join(';\n');
}

function removeFiles({ dataDir }: ServerProcess) {
  const { objects, uploads } = dataFolder(dataDir);
  for (const folder of [objects, uploads]) {
    for (const name of fs.readdirSync(folder)) fs.rmSync(path.join(folder, name), { force: true });
  }
}

async function launchReusable(migrations: string) {
  const server = await launchServer({ migrations });
  const schemaVersion = async () => (await server.sql(SCHEMA_VERSION))[0].version;
  const script = await resetScript(server);
  let version = await schemaVersion();
  return {
    server,
    /** Resolves to false if a test has changed more than rows and files. */
    async reset() {
      if ((await schemaVersion()) !== version) return false;
      await server.sql(script);
      removeFiles(server);
      server.forgetOutput();
      version = await schemaVersion();
      return true;
    },
  };
}

const idle = new Map<string, Awaited<ReturnType<typeof launchReusable>>[]>([
  [PRODUCT_MIGRATIONS, []],
  [FIXTURE_MIGRATIONS, []],
]);

/** A server as good as new. Only one with the usual settings and migrations is ever used again. */
export async function borrowServer(options: ServerOptions) {
  const { migrations = PRODUCT_MIGRATIONS, ...unusual } = options;
  const spares = Object.values(unusual).some(Boolean) ? undefined : idle.get(migrations);
  if (!spares) {
    const server = await launchServer(options);
    return { server, giveBack: () => server.remove() };
  }

  const spare = spares.pop();
  const isReset = await spare?.reset().catch(() => false);
  if (!isReset) await spare?.server.remove();
  const reusable = isReset ? spare! : await launchReusable(migrations);
  return { server: reusable.server, giveBack: async () => void spares.push(reusable) };
}
