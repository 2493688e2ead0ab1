// A later release may add a column to any table. Nothing may depend on the columns being today's.
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { newId } from '../../src/model/id.ts';
import { restoreSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer } from '../support/server.ts';
import { call, importRows, maintain, storedRows } from '../support/team.ts';
import { functionsIn } from './access/entries.ts';
import { probe } from './access/probe.ts';
import { buildWorld } from './access/world.ts';

const server = await startServer();
afterAll(() => server.stop());

// Required and unique, so that an insert can neither leave it blank nor copy it from another row.
await server.sql(`
  do $$
  declare
    name regclass;
  begin
    for name in select oid from pg_class where relnamespace = 'private'::regnamespace and relkind = 'r' loop
      execute format('alter table %s add added_later uuid not null unique default gen_random_uuid()', name);
    end loop;
  end $$`);

const world = await buildWorld(server);
const { team, workspace, actors } = world;
const { owner } = team;
const read = async (client, view: string, columns: string, match: object) =>
  (await client.from(view).select(columns).match(match).throwOnError()).data;

test('rows are imported, edited, merged, fed, rewritten, restored and read', async () => {
  const rows = [
    ['pens', 1],
    ['ink', 2],
  ];
  const dataset = await team.createDataset(
    'Stock',
    { Item: 'text', Count: 'number' },
    { key: ['Item'], rows },
  );
  const stored = async () => (await storedRows(server, dataset)).map(([, { c1, c2 }]) => [c1, c2]);

  await call(owner, 'edit_records', {
    dataset,
    rows: [
      { id: 1, c2: 10 },
      { c1: 'tape', c2: 3 },
    ],
    remove: [2],
  });
  await importRows(owner, dataset, 'merge', [
    ['tape', 30],
    ['glue', 4],
  ]);
  const merged = [
    ['pens', 10],
    ['tape', 30],
    ['glue', 4],
  ];
  expect(await stored()).toEqual(merged);

  const key = await call(owner, 'create_feed_key', { dataset });
  const feed = (mode: string, row: object) =>
    call(actors.visitor, 'write_feed', { key, mode, rows: JSON.stringify([row]) });
  const ids = { dataset, import: newId() };
  await call(owner, 'begin_import', { ...ids, mode: 'mirror', source: 'x' });
  await call(owner, 'write_import_batch', { ...ids, batch: 0, rows: '[{"c1": "pens", "c2": 11}]' });
  await feed('merge', { c1: 'pens', c2: 12 });
  await feed('append', { c1: 'clips', c2: 5 });
  await call(owner, 'finish_import', { ...ids, batches: 1 });
  expect(await stored()).toEqual([
    ['pens', 12],
    ['clips', 5],
  ]);

  await feed('delete', { c1: 'clips' });
  await importRows(owner, dataset, 'rewrite', [], { columns: [{ id: 'c2', type: 'text' }] });
  expect(await stored()).toEqual([['pens', '12']]);

  const [merge] = await read(owner, 'imports', 'id', { dataset_id: dataset, mode: 'merge' });
  await runImport(restoreSteps(supabaseTransport(owner), dataset, merge.id), {});
  expect((await call(owner, 'read_records', { dataset })).rows).toEqual([
    [1, { c1: 'pens', c2: 10 }],
    [3, { c1: 'tape', c2: 3 }],
  ]);

  await call(owner, 'set_retention', { dataset, keep_rows: 1, keep_days: 1 });
  await maintain(server);
  expect(await stored()).toEqual([['tape', 3]]);
});

test('with no runner, a screen is given the data of a widget that is added to its board', async () => {
  await server.sql('select private.set_has_runner(false)');
  onTestFinished(() => server.sql('select private.set_has_runner(true)').then(() => {}));
  const dataset = await team.createDataset('Sales', { Total: 'number' }, { rows: [[5]] });
  await call(owner, 'edit_widgets', {
    board: world.board,
    additions: [{ kind: 'number', dataset_id: dataset }],
  });
  expect(await read(actors.screen, 'records', 'by_name', { dataset_id: dataset })).toEqual([
    { by_name: { Total: 5 } },
  ]);
});

test('a file is copied', async () => {
  await call(owner, 'copy_file', { file: world.upload.id, name: 'copy.png' });
  expect(await read(owner, 'files', 'size, storage_key', { name: 'copy.png' })).toEqual([
    { size: 1, storage_key: world.upload.storage_key },
  ]);
});

test('every function of the API succeeds', async () => {
  const { attempt, asStatement } = await probe(server, world);
  for (const [name, [callers, args]] of Object.entries(functionsIn(world))) {
    const statement = await asStatement(name, args);
    for (const caller of callers.slice(-1)) {
      expect.soft(await attempt(caller, statement), name).toBe('allowed');
    }
  }
});

test('a deleted workspace is cleared away', async () => {
  await call(owner, 'delete_workspace', { workspace });
  await maintain(server);
  expect(await server.sql('select from private.record_versions')).toEqual([]);
});

// PostgreSQL stores such a body parsed. It then returns too few columns, or forbids adding one.
test('no function with an unquoted body takes or returns a table’s rows', async () => {
  const frozen = await server.sql(`
    select oid::regproc::text from pg_proc
    where pronamespace in ('public'::regnamespace, 'private'::regnamespace) and prosqlbody is not null
      and (prorettype || proargtypes::oid[]) && array(select reltype from pg_class where relkind = 'r')`);
  expect(frozen, 'write the body between $$ and $$').toEqual([]);
});
