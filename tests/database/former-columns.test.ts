import { afterAll, expect, test } from 'vitest';
import { configForDataset } from '../../src/app/boards/editing/retarget.ts';
import { widgetTitle } from '../../src/client/boards/widget-title.ts';
import { readWidget } from '../../src/widgets/read-widget.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam, importRows } from '../support/team.ts';
import { datasetOf, runWidget } from '../support/widgets.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);

const MONTH = { kind: 'this', unit: 'month' };
const measure = { op: 'sum', column: 'c4' };

async function boardOf(drafts, default_view = {}) {
  const dataset = await team.createDataset('Orders', {
    Code: 'text',
    Ordered: 'date',
    Shipped: 'date',
    Amount: 'number',
  });
  const widgets = drafts.map((draft, x) => ({ kind: 'number', dataset_id: dataset, x, ...draft }));
  const { id } = await call(team.owner, 'create_board', {
    workspace: team.workspace,
    name: 'Sales',
    widgets,
    default_view,
  });
  async function read() {
    const { data: stored } = await team.owner
      .from('widgets')
      .select()
      .eq('board_id', id)
      .order('x');
    const { data: found } = await team.owner.from('datasets').select().eq('id', dataset);
    const columns = found[0]?.columns;
    return stored.map((widget) => ({
      ...widget,
      shownTitle: widgetTitle(widget, columns ?? null),
      problem: readWidget(widget, columns).problem?.message,
    }));
  }
  const change = (...changes) => call(team.owner, 'change_columns', { dataset, changes });
  return { id, dataset, read, change };
}

test('a title that nobody typed follows its columns through any number of renames', async () => {
  const board = await boardOf([
    { kind: 'bar', title: 'Amount by Code', config: { measures: [measure], groupBy: 'c1' } },
    { title: 'Amount owed', config: { measure } },
    { title: 'Count', config: {} },
  ]);
  await board.change({ id: 'c4', name: 'Sales' });
  await board.change({ id: 'c4', name: 'Revenue' }, { id: 'c1', name: 'Product' });
  const widgets = await board.read();
  expect(widgets.map(({ shownTitle }) => shownTitle)).toEqual([
    'Revenue by Product',
    'Amount owed',
    'Count',
  ]);
  expect(widgets[2].config).toEqual({});

  await board.change({ id: 'c4', removed: true });
  expect((await board.read())[0]).toMatchObject({
    shownTitle: 'Revenue by Product',
    problem: 'The column “Revenue” has been removed.',
  });
  const { changes } = await call(team.owner, 'read_changes', { stream: board.id, after: 0 });
  expect(JSON.stringify(changes.at(-1))).toContain('lostColumns');
});

test('a date range does not move to another column when its own is removed', async () => {
  const removed = 'The column “Ordered” has been removed.';
  const board = await boardOf([
    { config: { measure, range: MONTH } },
    { config: { measure } },
    { kind: 'line', config: { groupBy: 'c3', range: MONTH } },
  ]);
  await board.change({ id: 'c2', removed: true });
  expect((await board.read()).map(({ problem }) => problem)).toEqual([
    removed,
    undefined,
    undefined,
  ]);

  const ranged = await boardOf([{ config: { measure } }], { range: MONTH });
  await ranged.change({ id: 'c2', removed: true });
  expect((await ranged.read())[0].problem).toBe(removed);
});

test('nor when an earlier column becomes one of dates', async () => {
  const board = await boardOf([{ config: { measure, range: MONTH } }]);
  await importRows(team.owner, board.dataset, 'rewrite', [], {
    columns: [{ id: 'c1', type: 'date' }],
  });
  expect((await board.read())[0].config.dateColumn).toBe('c2');
});

test('a widget whose dataset was deleted asks the same question of a new one', async () => {
  const filter = { column: 'c1', op: 'is', value: 'Won' };
  const board = await boardOf([
    { kind: 'progress', config: { measure, filter, range: MONTH, goal: 2000 } },
  ]);
  await call(team.owner, 'delete_dataset', { dataset: board.dataset });
  const [widget] = await board.read();

  const again = datasetOf(
    [
      ['Amount', 'number'],
      ['Shipped', 'date'],
      ['Ordered', 'date'],
      ['Code', 'text'],
    ],
    [
      [1475, '2026-07-01', '2026-06-03', 'Won'],
      [30.25, '2026-06-09', '2026-06-03', 'Lost'],
      [10_000, '2026-06-02', '2026-05-30', 'Won'],
    ],
  );
  const config = { ...widget.config, ...configForDataset(widget, undefined, again.columns) };
  expect(runWidget({ kind: 'progress', config }, again)).toMatchObject({
    config: { goal: 2000 },
    results: { main: { totals: [1475] } },
  });
});
