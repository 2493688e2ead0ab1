import { signal } from '@preact/signals-core';
import { onTestFinished } from 'vitest';
import { LiveBoard } from '../../src/client/boards/live-board.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { createBoardOf } from './publishing.ts';
import { openTab } from './tabs.ts';
import { call, type Team } from './team.ts';

/** Ten of March's 22 working days have gone. */
const MID_MARCH = Date.parse('2026-03-16T00:00Z');
export const THIS_MONTH = { kind: 'this', unit: 'month' };
export const [OWNER, REGION, STAGE, AMOUNT, CLOSED] = ['c1', 'c2', 'c3', 'c4', 'c5'];
export const is = (column, value) => ({ column, op: 'is', value });

/** Deals and quotas. In March Ana has won 900 of 1,100, Bo 200 of 2,200, and Cy nothing of 700. */
export async function createSales(team: Team) {
  const deals = await team.createDataset(
    'Deals',
    { Owner: 'text', Region: 'text', Stage: 'text', Amount: 'number', Closed: 'date' },
    {
      rows: [
        ['Ana', 'North', 'Won', 500, '2026-03-02'],
        ['Ana', 'North', 'Won', 400, '2026-03-10'],
        ['Ana', 'North', 'Lost', 100, '2026-03-11'],
        ['Bo', 'South', 'Won', 200, '2026-03-05'],
        ['Bo', 'South', 'Lost', 600, '2026-03-06'],
        ['Bo', 'South', 'Won', 3000, '2026-02-20'],
      ],
    },
  );
  const quotas = await team.createDataset(
    'Quotas',
    { Rep: 'text', Area: 'text', Month: 'date', Quota: 'number' },
    {
      rows: [
        ['ana ', 'north', '2026-03-01', 1100],
        ['Bo', 'South', '2026-03-01', 2200],
        ['Cy', 'South', '2026-03-01', 700],
        ['Ana', 'North', '2026-02-01', 1000],
        ['Bo', 'South', '2026-02-01', 2000],
      ],
    },
  );
  const saveMetric = async (metric) => {
    const { id } = await call(team.owner, 'save_metric', { dataset: deals, metric });
    return { op: 'metric', id: id as string };
  };
  const on = [
    [OWNER, 'c1'],
    [REGION, 'c2'],
  ];
  const won = await saveMetric({
    name: 'Won',
    measure: { op: 'sum', column: AMOUNT },
    filter: is(STAGE, 'Won'),
    dateColumn: CLOSED,
    target: { dataset: quotas, column: 'c4', dateColumn: 'c3', per: 'month', on },
  });
  return { deals, quotas, won, saveMetric };
}

/** Follows a new board of `{title: [kind, dataset, config]}` with the real client. */
export async function watchBoard(team: Team, widgets: Record<string, unknown[]>, view = {}) {
  const { board, ids } = await createBoardOf(
    team,
    Object.fromEntries(
      Object.entries(widgets).map(([title, [kind, dataset_id, config]]) => [
        title,
        { kind, dataset_id, config },
      ]),
    ),
    { default_view: view },
  );
  const clock = { now: MID_MARCH };
  const tab = openTab(supabaseTransport(team.owner), undefined, () => clock.now);
  onTestFinished(() => tab.close());
  const ownView = signal();
  const live = new LiveBoard(tab.client, board, (usual) => ({ ...usual, ...ownView.value }));
  const history = Object.fromEntries(Object.keys(ids).map((title) => [title, []]));
  for (const [title, id] of Object.entries(ids)) {
    tab.watch(live.widget(id).state, (state) => history[title].push(state));
  }
  const state = (title) => history[title].at(-1);
  return {
    board,
    history,
    state,
    main: (title) => state(title).results?.main,
    filterBy: (dataset, filter) => (ownView.value = { filters: [{ dataset, filter }] }),
    showRange: (range) => (ownView.value = { range }),
    setTime: (time: string) => {
      clock.now = Date.parse(time);
      tab.client.events.emit('resume');
    },
  };
}
