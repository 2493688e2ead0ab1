import { afterAll, expect, test } from 'vitest';
import { dataFolder, ensureSecrets } from '../../src/server/data-folder.ts';
import { cleanUp } from '../../supabase/functions/maintain/clean-up.ts';
import { clientsFor } from '../support/clients.ts';
import { feedFor } from '../support/feed.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam, maintain, maintainOnce, storedRows } from '../support/team.ts';

const server = await startServer({ env: { MAINTAIN_SECONDS: '3600' } });
const team = await foundTeam(server);
afterAll(() => server.stop());

const numbers = (count: number) => {
  const rows = Array.from({ length: count }, (_, index) => [index]);
  return team.createDataset('Numbers', { n: 'number' }, { rows });
};

test('clean-up comes to an end although a feed writes between its steps', async () => {
  const feed = await feedFor(server, team, await numbers(1));
  await call(team.owner, 'set_retention', { dataset: feed.dataset, keep_days: 7 });
  await maintainOnce(server);

  await feed.post({ n: 1 }, '', { 'Idempotency-Key': 'first' });
  await server.sql("update private.changes set logged_at = '2001-01-01'");
  await server.sql("update private.mutations set expires_at = '2001-01-01'");
  expect(await maintainOnce(server)).toMatchObject({ more: false, failures: [] });

  const log = 'select from private.changes where stream_id = $1';
  expect(await server.sql(log, [feed.dataset])).toEqual([]);
  expect(await server.sql('select from private.mutations')).toEqual([]);
});

test('old rows expire beyond the first stretch of a dataset', async () => {
  const dataset = await numbers(20_002);
  await server.sql(
    `update private.record_versions set written_at = '2001-01-01'
     where dataset_id = $1 and record_id in (1, 20002)`,
    [dataset],
  );
  await call(team.owner, 'set_retention', { dataset, keep_days: 7 });
  await maintain(server);
  const ids = (await storedRows(server, dataset)).map(([id]) => id);
  expect([ids.length, ids[0], ids.at(-1)]).toEqual([20_000, 2, 20_001]);
});

test('a chore that fails is named, and holds up no other', async () => {
  const dataset = await numbers(3);
  await call(team.owner, 'set_retention', { dataset, keep_rows: 1 });
  await server.sql('alter table private.dropped_datasets rename to mislaid');
  const { failures } = await maintainOnce(server);
  await server.sql('alter table private.mislaid rename to dropped_datasets');

  expect(failures).toEqual([expect.stringContaining('private.clear_dropped_datasets: ')]);
  expect(await storedRows(server, dataset)).toHaveLength(1);
});

test('a chore that runs out of time undoes no other, and sits out the round', async () => {
  const [before, slow, after] = [await numbers(1), await numbers(1), await numbers(3)];
  await call(team.owner, 'delete_dataset', { dataset: before });
  await server.sql('update private.changes set logged_at = $1 where stream_id = $2', [
    '2001-01-01',
    slow,
  ]);
  await call(team.owner, 'set_retention', { dataset: after, keep_rows: 1 });
  // PGlite has no timeouts, so this raises what one would.
  await server.sql(`
    create function private.time_out() returns trigger language plpgsql
      as $$ begin raise query_canceled using message = 'Out of time'; end $$;
    create trigger time_out before delete on private.changes execute function private.time_out()`);
  const first = await maintainOnce(server);
  const versions = await server.sql('select from private.record_versions where dataset_id = $1', [
    before,
  ]);
  await maintain(server);
  await server.sql('drop function private.time_out cascade');

  expect(first).toMatchObject({ more: true, failures: ['private.prune_changes: Out of time'] });
  expect(versions).toEqual([]);
  expect(await storedRows(server, after)).toHaveLength(1);

  await server.sql(`update private.slow_chores set rests_until = '2001-01-01'`);
  await maintain(server);
  expect(await server.sql('select from private.changes where stream_id = $1', [slow])).toEqual([]);
});

test('the workspace hears of a write whose transaction began before the last listing', async () => {
  const feed = await feedFor(server, team, await numbers(1));
  await server.sql(`do $$ begin
    perform private.list_dataset('${feed.dataset}');
    perform public.write_feed('${feed.key}', 'append', '[{"c1": 2}]');
  end $$`);
  await maintain(server);
  const { changes } = await call(team.owner, 'read_changes', {
    stream: team.workspace,
    after: (await call(team.owner, 'read_changes', { stream: team.workspace })).seq - 1,
  });
  expect(changes[0].entities.datasets[feed.dataset].row_count).toBe(2);
});

test('the Edge Function works to the end and removes unused files, for the secret key alone', async () => {
  const { workspace, owner } = team;
  const file = await call(owner, 'begin_upload', { workspace, name: 'a', size: 1, type: '' });
  await owner.storage.from('files').upload(file.storage_key, 'a', { contentType: 'image/png' });
  await call(owner, 'delete_files', { workspace, ids: [file.id] });
  await call(owner, 'delete_dataset', { dataset: await numbers(1) });
  expect((await cleanUp(server.client())).status).toBe(401);

  const { secretKey } = await ensureSecrets(dataFolder(server.dataDir));
  const response = await cleanUp(clientsFor(server.url, secretKey).client());
  expect(await response.json()).toEqual({ removed: 1, failures: [] });
  expect(await server.sql('select from storage.objects')).toEqual([]);
  expect(await server.sql('select from private.dropped_datasets')).toEqual([]);
});
