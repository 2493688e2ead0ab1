import { signal } from '@preact/signals-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { LiveBoard } from '../../src/client/boards/live-board.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer } from '../support/server.ts';
import { openTab } from '../support/tabs.ts';
import { call, foundTeam } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);

const SUM = { op: 'sum', column: 'c2' };
const NORTH = { column: 'c1', op: 'is', value: 'North' };

/** A board of one number for each of two datasets that both have a Region. */
async function openBoard({ config = {}, default_view = (_orders: string) => ({}), now } = {}) {
  const orders = await team.createDataset(
    'Orders',
    { Region: 'text', Amount: 'number', Day: 'date' },
    {
      rows: [
        ['North', 10, '2026-03-01'],
        ['South', 32, '2026-03-02'],
      ],
    },
  );
  const refunds = await team.createDataset(
    'Refunds',
    { Reason: 'text', Amount: 'number', Region: 'text' },
    {
      rows: [
        ['Late', 1, 'North'],
        ['Broken', 4, 'South'],
      ],
    },
  );
  const [sold, refunded] = [crypto.randomUUID(), crypto.randomUUID()];
  const { id } = await call(team.owner, 'create_board', {
    workspace: team.workspace,
    name: 'Sales',
    default_view: default_view(orders),
    widgets: [
      { id: sold, kind: 'number', dataset_id: orders, config: { measure: SUM, ...config } },
      { id: refunded, kind: 'number', dataset_id: refunds, config: { measure: SUM } },
    ],
  });

  const tab = openTab(supabaseTransport(team.owner), undefined, now);
  onTestFinished(() => tab.close());
  const ownView = signal();
  const board = new LiveBoard(tab.client, id, (byDefault) => ownView.value ?? byDefault);
  const figureOf = (state) =>
    state.status === 'ready' ? state.results.main.totals[0] : (state.problem?.cause ?? 'loading');
  const history: unknown[] = [];
  const states = [
    tab.watch(board.widget(sold).state, (state) =>
      history.push([state.config?.measure.op, figureOf(state)]),
    ),
    tab.watch(board.widget(refunded).state),
  ];
  const figures = () => states.map((state) => figureOf(state()));
  return { id, orders, sold, tab, ownView, figures, history };
}

test('a board is answered with no page, and follows rows, settings and deletions', async () => {
  const { id, orders, sold, figures, history } = await openBoard();
  await expect.poll(figures).toEqual([42, 5]);

  await call(team.owner, 'edit_records', { dataset: orders, rows: [{ c2: 8 }] });
  await expect.poll(figures).toEqual([50, 5]);

  const patches = [{ id: sold, set: { config: { measure: { op: 'max', column: 'c2' } } } }];
  await call(team.owner, 'edit_widgets', { board: id, patches });
  await expect.poll(figures).toEqual([32, 5]);
  expect(history, 'new settings never meet old numbers').not.toContainEqual(['max', 50]);

  await call(team.owner, 'delete_dataset', { dataset: orders });
  await expect.poll(figures).toEqual(['no-dataset', 5]);
});

test('a filter reaches other datasets by name, and no total shows without it', async () => {
  const { ownView, figures, history } = await openBoard({
    default_view: (dataset) => ({ filters: [{ dataset, filter: NORTH }] }),
  });
  await expect.poll(figures).toEqual([10, 1]);
  expect(history).not.toContainEqual(['sum', 42]);

  ownView.value = { filters: [] };
  await expect.poll(figures).toEqual([42, 5]);
});

test('"today" rolls over by the clock that the client is given', async () => {
  let now = Date.parse('2026-03-01T23:00Z');
  const range = { kind: 'this', unit: 'day' };
  const { tab, figures } = await openBoard({ config: { range }, now: () => now });
  await expect.poll(figures).toEqual([10, 5]);

  tab.client.setCalendar({ timeZone: 'Asia/Tokyo', weekStart: 1 });
  await expect.poll(figures).toEqual([32, 5]);

  now = Date.parse('2026-03-02T15:00Z');
  tab.client.events.emit('resume');
  await expect.poll(figures).toEqual([null, 5]);
});
