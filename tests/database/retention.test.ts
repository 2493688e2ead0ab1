import { afterAll, expect, test } from 'vitest';
import { feedFor } from '../support/feed.ts';
import { startServer } from '../support/server.ts';
import { stockroom } from '../support/stock.ts';
import { call, maintain } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const { team, load, changeColumns, restoreBefore, staged } = await stockroom(server);

const daysAgo = (days: number) =>
  new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

/** Rows are named by a letter, and are as many days old as `ages` says. */
async function limited(ages: Record<string, number | null>, retention?: object) {
  const rows = Object.entries(ages).map(([name, age]) => [
    name,
    age === null ? null : daysAgo(age),
  ]);
  const columns = { Name: 'text', Day: 'date', Count: 'number' };
  const dataset = await team.createDataset('Log', columns, { key: ['Name'], rows });
  const feed = await feedFor(server, team, dataset);
  const limit = (settings) => call(team.owner, 'set_retention', { dataset, ...settings });
  if (retention) await limit(retention);
  return { ...feed, limit, names: async () => (await feed.rows()).map(([name]) => name).join('') };
}

test('the newest rows by a column stay, in whatever order they came', async () => {
  const log = await limited({ a: 1, b: 2, c: 9, d: null, e: 8 }, { keep_rows: 3, by_column: 'c2' });
  await maintain(server);
  expect(await log.names()).toBe('abd');

  const { seq } = await log.described();
  const { body } = await log.post([
    { Name: 'f', Day: daysAgo(-1) },
    { Name: 'g', Day: daysAgo(7) },
  ]);
  expect([body, await log.names()]).toEqual([{ added: 1, changed: 0, removed: 1, rows: 3 }, 'adf']);
  const { changes } = await call(team.owner, 'read_changes', { stream: log.dataset, after: seq });
  expect(changes).toMatchObject([{ put: [[6, { c1: 'f' }]], added: [6], remove: [2] }]);

  await load(log.dataset, 'merge', [
    ['h', daysAgo(-2)],
    ['f', daysAgo(5)],
  ]);
  await maintain(server);
  expect(await log.names()).toBe('adh');
});

test.each([
  ['a feed changes', (log) => log.post({ Name: 'a', Count: 1 })],
  ['a feed sends again', (log) => log.post({ Name: 'a' })],
  ['a file changes', (log) => load(log.dataset, 'merge', [['a', null, 1]])],
  ['a file has again', (log) => load(log.dataset, 'merge', [['a']])],
])('with no column, a row that %s is among the newest', async (_, write) => {
  const log = await limited({ a: null, b: null, c: null }, { keep_rows: 3 });
  await write(log);
  await log.post({ Name: 'd' });
  expect(await log.names()).toBe('acd');
});

test('a change of type or key, or a restore, makes no row younger', async () => {
  const log = await limited({ a: 0, b: 0 });
  await server.sql(
    `update private.record_versions set written_at = '2001-01-01' where dataset_id = $1 and record_id = 1`,
    [log.dataset],
  );
  await load(log.dataset, 'rewrite', [], { columns: [{ id: 'c2', type: 'text' }] });
  await load(log.dataset, 'rewrite', [], { key_columns: [] });
  await restoreBefore(log.dataset, 2);
  await log.limit({ keep_days: 7 });
  expect(await log.names()).toBe('b');
});

test('a limit that is set during an import holds for that import’s rows', async () => {
  const log = await limited({ a: 1, b: 2 });
  const steps = await staged(log.dataset, 'merge', [
    ['c', daysAgo(9)],
    ['b', daysAgo(0)],
  ]);
  await log.limit({ keep_rows: 1, by_column: 'c2' });
  await maintain(server);
  await steps.finish(1);
  await maintain(server);
  expect(await log.names()).toBe('b');
});

test('nothing is removed once the column that told ages is gone', async () => {
  const log = await limited({ a: 1, b: 2 }, { keep_rows: 2, by_column: 'c2' });
  await changeColumns(log.dataset, { id: 'c2', removed: true });
  await log.post({ Name: 'c' });
  await maintain(server);
  expect(await log.names()).toBe('abc');
});

test('a limit of days says how many rows it would remove', async () => {
  const log = await limited({ a: 9, b: 7, c: 8, d: null });
  const settings = { keep_days: 7, by_column: 'c2' };
  const preview = await call(team.owner, 'preview_retention', {
    dataset: log.dataset,
    ...settings,
  });
  expect([preview, await log.names()]).toEqual([{ expired: 2, next: null }, 'abcd']);
  await log.limit(settings);
  expect(await log.names()).toBe('bd');
});
