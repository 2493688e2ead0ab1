import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { buildWorld } from '../database/access/world.ts';
import { ROOT } from '../support/cli.ts';
import { startServer, type SignedIn, type TestServer } from '../support/server.ts';
import { call, importRows } from '../support/team.ts';

const MIGRATIONS = path.join(ROOT, 'supabase/migrations');

/** Those whose rows do not expire. */
const VIEWS = [
  'workspaces',
  'members',
  'datasets',
  'records',
  'boards',
  'widgets',
  'files',
  'screens',
  'feed_keys',
];

export function migrationHashes() {
  const hash = (name: string) =>
    createHash('sha256')
      .update(fs.readFileSync(path.join(MIGRATIONS, name)))
      .digest('hex');
  return Object.fromEntries(
    fs
      .readdirSync(MIGRATIONS)
      .sort()
      .map((name) => [name, hash(name).slice(0, 16)]),
  );
}

export async function postgresMajor(server: TestServer) {
  return (
    await server.sql(`select current_setting('server_version_num')::integer / 10000 as major`)
  )[0].major;
}

export async function readViews(owner: SignedIn) {
  const read = async (view: string) => {
    const rows = owner.from(view).select().order('id');
    return [
      view,
      (await (view === 'records' ? rows.order('dataset_id') : rows).throwOnError()).data,
    ];
  };
  return Object.fromEntries(await Promise.all(VIEWS.map(read)));
}

/** Stores one of everything with today's code, as a backup and a note of what it must show. */
export async function storeRelease(folder: string) {
  const server = await startServer({ pglite: true });
  const { team, key, screen, upload } = await buildWorld(server);
  const columns = { Order: 'text', Amount: 'number', Paid: 'boolean', Day: 'date', At: 'datetime' };
  const rows = [
    ['東京-1', 0.1, true, '2024-02-29', '2024-02-29T23:59:59.999Z'],
    ['A-2', -5],
  ];
  const orders = await team.createDataset('Orders', columns, { key: ['Order'], rows });
  await importRows(team.owner, orders, 'mirror', [
    ['東京-1', 7],
    ['A-3', 1],
  ]);
  await call(team.owner, 'edit_records', { dataset: orders, rows: [{ id: 1, c3: false }] });
  const changes = [{ name: 'Double', type: 'number', formula: '[c2] * 2' }];
  await call(team.owner, 'change_columns', { dataset: orders, changes });

  const stored = {
    migrations: migrationHashes(),
    pgliteMajor: await postgresMajor(server),
    orders,
    key,
    screen,
    storageKey: upload.storage_key,
    views: await readViews(team.owner),
  };
  fs.mkdirSync(folder, { recursive: true });
  await server.cli(['backup', path.join(folder, 'backup.tar.gz')]);
  fs.writeFileSync(path.join(folder, 'stored.json'), `${JSON.stringify(stored, null, 2)}\n`);
  await server.stop();
}
