import { afterAll, expect, test } from 'vitest';
import { startServer } from '../support/server.ts';
import { call, foundTeam, importRows } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);

await server.sql(`
  create function private.entries_read() returns numeric language sql as $$
    select sum(pg_stat_get_xact_tuples_returned(oid)) from pg_class
    where oid = 'private.record_versions'::regclass
      or oid in (select indexrelid from pg_index where indrelid = 'private.record_versions'::regclass)
  $$`);

test('a small write reads a few records, even if the statistics date from when there were none', async () => {
  await server.sql('alter table private.record_versions set (autovacuum_enabled = false)');
  const small = await team.createDataset(
    'Small',
    { Item: 'text' },
    { key: ['Item'], rows: [['a']] },
  );
  await server.sql('analyze private.record_versions');
  // PostgreSQL settles on a plan for good after five uses.
  for (let use = 0; use < 7; use++) {
    await importRows(team.owner, small, 'mirror', [['a'], [`b${use}`]]);
    await call(team.owner, 'edit_records', { dataset: small, rows: [{ c1: `c${use}` }] });
  }
  const rows = Array.from({ length: 5000 }, (_, index) => [`item ${index}`]);
  const large = await team.createDataset(
    'Large',
    { Item: 'text', Count: 'number' },
    { key: ['Item'], rows },
  );
  const key = await call(team.owner, 'create_feed_key', { dataset: large });

  await server.sql(`
    create function private.cost_of_writing(key text) returns integer language plpgsql as $$
    declare
      before numeric := private.entries_read();
      import uuid := gen_random_uuid();
    begin
      perform public.write_feed(key, 'merge', '[{"c1": "item 4000", "c2": 1}, {"c1": "new"}]');
      perform public.begin_feed_import(key, import, 'merge', 'file');
      perform public.write_feed_batch(key, import, 0, '[{"c1": "item 4001", "c2": 1}, {"c1": "newer"}]');
      perform public.write_feed(key, 'merge', '[{"c1": "item 4001", "c2": 2}]');
      perform public.write_feed(key, 'delete', '[{"c1": "item 4002"}]');
      perform public.finish_feed_import(key, import, 1);
      return private.entries_read() - before;
    end $$`);
  const [{ cost }] = await server.sql('select private.cost_of_writing($1) as cost', [key]);
  expect(cost).toBeGreaterThan(0);
  expect(cost).toBeLessThan(200);
});

test('a member reads a page at the cost of its own records, however far along it is', async () => {
  const rows = Array.from({ length: 5000 }, (_, index) => [`item ${index}`]);
  const dataset = await team.createDataset('Large', { Item: 'text' }, { rows });
  const { data } = await team.owner.auth.getUser();
  await server.sql(`
    create function private.cost_of_reading(member uuid, dataset uuid, after bigint, spans text)
    returns integer language plpgsql as $$
    declare
      before numeric := private.entries_read();
    begin
      perform set_config('request.jwt.claims', json_build_object('sub', member)::text, true);
      set local role authenticated;
      perform public.read_records(dataset, after, spans => spans::jsonb);
      reset role;
      return private.entries_read() - before;
    end $$`);

  for (const [after, spans] of [
    [4900, null],
    [0, '[[2001, 2050], [4001, 4050]]'],
  ]) {
    const [{ cost }] = await server.sql('select private.cost_of_reading($1, $2, $3, $4) as cost', [
      data.user.id,
      dataset,
      after,
      spans,
    ]);
    expect(cost).toBeGreaterThanOrEqual(100);
    expect(cost).toBeLessThan(200);
  }
});

test('a batch reads only its own stretch, even if the statistics know of no key', async () => {
  const rows = Array.from({ length: 5000 }, (_, index) => [`item ${index}`]);
  await server.sql('truncate private.record_versions');
  await team.createDataset('Without a key', { Item: 'text' }, { rows });
  await server.sql('analyze private.record_versions');
  const dataset = await team.createDataset('Keyed', { Item: 'text' }, { key: ['Item'], rows });
  const key = await call(team.owner, 'create_feed_key', { dataset });

  await server.sql(`
    create function private.cost_of_repeating(key text, lines text) returns integer language plpgsql as $$
    declare
      before numeric := private.entries_read();
      import uuid := gen_random_uuid();
    begin
      perform public.begin_feed_import(key, import, 'merge', 'file');
      perform public.write_feed_batch(key, import, 0, lines);
      return private.entries_read() - before;
    end $$`);
  const lines = rows.slice(2000, 2100).map(([c1]) => JSON.stringify({ c1 }));
  const [{ cost }] = await server.sql('select private.cost_of_repeating($1, $2) as cost', [
    key,
    lines.join('\n'),
  ]);
  expect(cost).toBeGreaterThanOrEqual(lines.length);
  expect(cost).toBeLessThan(3 * lines.length);
});
