import { afterAll, expect, test } from 'vitest';
import { feedFor } from '../support/feed.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam, importRows } from '../support/team.ts';

const server = await startServer();
const team = await foundTeam(server);
afterAll(() => server.stop());

const readings = async () =>
  feedFor(server, team, await team.createDataset('Readings', { n: 'number' }, { rows: [[1]] }));
const edit = (dataset, by_hand) =>
  call(team.owner, 'edit_records', { dataset, rows: [{ c1: 2 }], by_hand });

test.each([
  ['a request', true, (feed) => feed.post({ n: 2 })],
  ['an empty request', true, (feed) => feed.post([])],
  ['a feed’s replace', true, (feed) => feed.post({ n: 2 }, 'mode=replace')],
  ['a second file', true, ({ dataset }) => importRows(team.owner, dataset, 'append', [[2]])],
  ['a signed-in script', true, ({ dataset }) => edit(dataset, false)],
  ['a refused request', false, (feed) => feed.post({ n: 'many' })],
  ['a hand edit', false, ({ dataset }) => edit(dataset, true)],
  [
    'a change of key',
    false,
    ({ dataset }) => importRows(team.owner, dataset, 'rewrite', [], { key_columns: ['n'] }),
  ],
])('%s is a delivery: %s', async (_, isDelivery, write) => {
  const feed = await readings();
  await write(feed);
  expect((await feed.described()).delivered_at !== null).toBe(isDelivery);
});

test('the workspace hears that a feed with a cadence is alive, though its rows stay the same', async () => {
  const feed = await readings();
  const { dataset } = feed;
  await call(team.owner, 'update_dataset', { dataset, patch: { cadence_seconds: 3600 } });
  const { seq } = await call(team.owner, 'read_changes', { stream: team.workspace });
  await feed.post([]);
  await server.sql(`update private.datasets set listed_at = now() - interval '7 minutes'`);
  await feed.post([]);

  const { changes } = await call(team.owner, 'read_changes', {
    stream: team.workspace,
    after: seq,
  });
  expect(changes.map(({ entities }) => entities.datasets[dataset].delivered_at)).toEqual([
    (await feed.described()).delivered_at,
  ]);
});
