import { afterAll, expect, onTestFinished, test } from 'vitest';
import { LiveBoard } from '../../src/client/boards/live-board.ts';
import { followResults } from '../../src/client/publishing/follow-results.ts';
import { BEYOND_FILTER, LOST_FILTER } from '../../src/client/publishing/published-widget.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { createBoardOf, visitLink } from '../support/publishing.ts';
import { seededRandom } from '../support/random.ts';
import { startServer } from '../support/server.ts';
import { openTab } from '../support/tabs.ts';
import { call, foundTeam, importRows } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);
await server.startRunner();

const COLUMNS = { Region: 'text', Amount: 'number', Day: 'date', Seller: 'text' };
const SUM = { op: 'sum', column: 'c2' };
const NORTH = { column: 'c1', op: 'is', value: 'North' };
const ROWS = [
  ['North', 10, '2026-03-01', 'Ada'],
  ['South', 32, '2026-03-02', 'Ben'],
];

async function sales(more = {}) {
  const dataset = await team.createDataset('Orders', COLUMNS, { rows: ROWS });
  const widgets = {
    Rows: { kind: 'number', dataset_id: dataset },
    Total: { kind: 'number', dataset_id: dataset, config: { measure: SUM } },
  };
  const { board, ids } = await createBoardOf(team, { ...widgets, ...more });
  const edit = (...rows: object[]) => call(team.owner, 'edit_records', { dataset, rows });
  const share = (args = {}) => call(team.owner, 'create_share', { board, ...args });
  return { dataset, board, ids, edit, share };
}

async function visiting(share: Promise<{ token: string }>) {
  const visitor = visitLink(server, (await share).token);
  await expect
    .poll(() => [visitor.status(), Object.keys(visitor.figures()).length > 0])
    .toEqual(['live', true]);
  return visitor;
}

test('a link follows its board, all widgets in one step, and is sent only those that changed', async () => {
  const { edit, share, ids, board } = await sales();
  const visitor = await visiting(share());
  expect(visitor.figures()).toEqual({ Rows: 2, Total: 42 });

  await edit({ c2: 8 });
  await expect.poll(visitor.figures).toEqual({ Rows: 3, Total: 50 });
  await edit({ id: 1, c2: 11 });
  await expect.poll(visitor.figures).toEqual({ Rows: 3, Total: 51 });
  expect(Object.keys(visitor.messages.at(-1).change.boards[board].widgets)).toEqual([ids.Total]);
  expect(visitor.seen).not.toContainEqual({ Rows: 3, Total: 42 });
  expect(visitor.seen).not.toContainEqual({ Rows: 2, Total: 50 });

  await call(team.owner, 'edit_widgets', {
    board,
    patches: [{ id: ids.Rows, set: { deleted: true } }],
  });
  await expect.poll(visitor.figures).toEqual({ Total: 51 });
});

test('a date range is named only over a board that it narrows', async () => {
  const view = { range: { kind: 'this', unit: 'month' }, filters: [] };
  const { dataset, share } = await sales();
  expect((await visiting(share({ view }))).scope()).toEqual(['This month']);

  const { board } = await createBoardOf(team, {
    Staff: { kind: 'number', dataset_id: await team.createDataset('Staff', { Name: 'text' }) },
    Year: {
      kind: 'number',
      dataset_id: dataset,
      config: { range: { kind: 'this', unit: 'year' } },
    },
  });
  expect((await visiting(share({ board, view }))).scope()).toEqual([]);
});

test('a burst of writes is published in fewer steps, and leaves no log', async () => {
  const { edit, share } = await sales();
  const link = await share();
  const visitor = await visiting(link);
  const [before, startedAt] = [visitor.messages.length, performance.now()];
  for (let count = 0; count < 40; count++) await edit({ c2: 1 });
  await expect.poll(visitor.figures).toEqual({ Rows: 42, Total: 82 });

  const quarterSeconds = (performance.now() - startedAt) / 250;
  expect(visitor.messages.length - before).toBeLessThanOrEqual(Math.ceil(quarterSeconds) + 1);
  const logged = 'select 1 from private.changes join private.audiences on audiences.id = stream_id';
  expect(await server.sql(logged)).toEqual([]);
});

test('what a link’s filter cannot narrow is withheld, also once its column is deleted', async () => {
  const costs = await team.createDataset('Costs', { Item: 'text' }, { rows: [['Rent']] });
  const { dataset, share, ids } = await sales({ Costs: { kind: 'number', dataset_id: costs } });
  const picked = { dataset, filter: NORTH, widget: ids.Total };
  const visitor = await visiting(share({ view: { filters: [picked] } }));
  expect(visitor.figures()).toEqual({ Rows: 1, Total: 10, Costs: BEYOND_FILTER });

  await call(team.owner, 'change_columns', { dataset, changes: [{ id: 'c1', removed: true }] });
  await expect
    .poll(visitor.figures)
    .toEqual({ Rows: BEYOND_FILTER, Total: BEYOND_FILTER, Costs: BEYOND_FILTER });

  const misspelt = await visiting(
    share({ view: { filters: [{ dataset, filter: { op: 'iss' } }] } }),
  );
  expect(misspelt.figures().Total).toBe(BEYOND_FILTER);
});

test('a link shows no numbers while a default filter of its board has lost its column', async () => {
  const { dataset, board, share } = await sales();
  const setDefault = (filters: object[]) =>
    call(team.owner, 'update_board', { board, patch: { default_view: { filters } } });
  await setDefault([{ dataset, filter: NORTH }]);
  const visitor = await visiting(share());
  expect(visitor.figures()).toEqual({ Rows: 1, Total: 10 });

  await call(team.owner, 'change_columns', { dataset, changes: [{ id: 'c1', removed: true }] });
  await expect.poll(visitor.figures).toEqual({ Rows: LOST_FILTER, Total: LOST_FILTER });
  expect(visitor.seen).not.toContainEqual({ Rows: 2, Total: 42 });
  await setDefault([]);
  await expect.poll(visitor.figures).toEqual({ Rows: 2, Total: 42 });
});

test('a restored board returns to a screen that started while it was deleted', async () => {
  const boards = [(await sales()).board, (await sales()).board];
  const tv = await server.signInAnonymously();
  const { code } = await call(tv, 'check_in_screen', { secret: 'a'.repeat(32) });
  const { id: screen } = await call(team.owner, 'pair_screen', { workspace: team.workspace, code });
  const playlist = boards.map((board) => ({ board, seconds: 30 }));
  await call(team.owner, 'update_screen', { screen, playlist });
  function start() {
    const tab = openTab(supabaseTransport(tv));
    onTestFinished(() => tab.close());
    const read = (after?: number) => call(tv, 'read_screen_results', { after });
    const live = tab.watch(followResults(tab.client, read));
    return () => boards.map((board) => Object.keys(live().boards?.[board]?.widgets ?? {}).length);
  }
  await expect.poll(start()).toEqual([2, 2]);

  await call(team.owner, 'delete_board', { board: boards[0] });
  const widgetCounts = start();
  await expect.poll(widgetCounts).toEqual([0, 2]);
  await call(team.owner, 'restore_board', { board: boards[0] });
  await expect.poll(widgetCounts).toEqual([2, 2]);
});

test('a filter that names another workspace’s dataset reads nothing of it', async () => {
  const { id: other } = await call(team.owner, 'create_workspace', { name: 'Other' });
  const columns = [{ name: 'Region', type: 'text' }];
  const foreign = await call(team.owner, 'create_dataset', {
    workspace: other,
    name: 'Theirs',
    columns,
  });
  const { share } = await sales();
  const visitor = await visiting(
    share({ view: { filters: [{ dataset: foreign, filter: NORTH }] } }),
  );
  expect(visitor.figures().Total).toBe(BEYOND_FILTER);
});

test('a link to one widget has no other, and a frozen one outlasts changes and deletions', async () => {
  const { edit, share, ids, board } = await sales();
  await edit({ c2: 8 });
  const frozen = await share({ frozen: true });
  await visiting(frozen);
  const one = await visiting(share({ widget: ids.Total }));
  expect(one.figures()).toEqual({ Total: 50 });

  await edit({ c2: 50 });
  await call(team.owner, 'edit_widgets', {
    board,
    patches: [{ id: ids.Rows, set: { deleted: true } }],
  });
  await expect.poll(one.figures).toEqual({ Total: 100 });
  const later = await visiting(frozen);
  expect([later.figures(), await later.isStale()]).toEqual([{ Rows: 3, Total: 50 }, false]);
});

test.each([
  ['revoking it', ({ id }) => call(team.owner, 'revoke_share', { share: id })],
  ['deleting its board', (_link, board) => call(team.owner, 'delete_board', { board })],
  [
    'turning sharing off',
    () => call(team.owner, 'allow_sharing', { workspace: team.workspace, allowed: false }),
  ],
])('%s blanks a link’s open page', async (_, close) => {
  onTestFinished(() =>
    call(team.owner, 'allow_sharing', { workspace: team.workspace, allowed: true }),
  );
  const { board, share } = await sales();
  const link = await share();
  const visitor = await visiting(link);
  await close(link, board);
  await expect.poll(() => [visitor.status(), visitor.figures()]).toEqual(['gone', {}]);
});

test('a long table is cut to its first rows and its shown cells', async () => {
  const rows = Array.from({ length: 450 }, (_, index) => ['North', index, null, 'Ada']);
  const dataset = await team.createDataset('Long', COLUMNS, { rows });
  const config = { columns: ['c1'], sort: { column: 'c2', descending: true } };
  const { board } = await createBoardOf(team, {
    List: { kind: 'table', dataset_id: dataset, config },
  });
  const visitor = await visiting(call(team.owner, 'create_share', { board }));

  const { columns, results } = visitor.widgets().List.drawing;
  expect(columns.map(({ name }) => name).filter(Boolean)).toEqual(['Region']);
  expect([results.main.rowCount, results.main.rows.length]).toEqual([450, 200]);
  expect(results.main.rows[0]).toEqual([450, { c1: 'North' }]);
});

test('a member sees published numbers while rows load, but never for another question', async () => {
  const { board, ids, dataset } = await sales();
  const real = supabaseTransport(team.owner);
  const tab = openTab({ ...real, download: () => new Promise(() => {}) });
  onTestFinished(() => tab.close());
  const filtered = new LiveBoard(tab.client, board, () => ({
    filters: [{ dataset, filter: NORTH }],
  }));
  const usual = new LiveBoard(tab.client, board);
  const [total, rows, narrowed] = [
    usual.widget(ids.Total),
    usual.widget(ids.Rows),
    filtered.widget(ids.Total),
  ]
    .map(({ standIn }) => tab.watch(standIn))
    .map((read) => () => read()?.widget.drawing.results.main.totals[0]);

  await expect.poll(() => [total(), rows(), narrowed()]).toEqual([42, 2, undefined]);
  const patch = { config: { measure: { op: 'max', column: 'c2' } } };
  void tab.client.edit({
    stream: board,
    call: 'edit_widgets',
    args: { board, patches: [{ id: ids.Total, set: patch }] },
    preview: [{ view: 'widgets', id: ids.Total, patch }],
  });
  expect([total(), rows()]).toEqual([undefined, 2]);
});

test.each([1, 2])(
  'published results equal a member’s after each random change (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const row = () => [
      random.pick(['North', 'South', 'East', null]),
      random.pick([random.below(10_000) / 100, null]),
      `2026-0${1 + random.below(4)}-1${random.below(9)}`,
      random.pick(['Ada', 'Ben', 'Cy']),
    ];
    const dataset = await team.createDataset('Orders', COLUMNS, {
      rows: Array.from({ length: 30 }, row),
    });
    const measure = () =>
      random.pick([
        SUM,
        { op: 'count' },
        { op: 'median', column: 'c2' },
        { op: 'share', where: NORTH },
      ]);
    const CONFIGS = {
      number: () => ({ measure: measure(), sparkline: true }),
      progress: () => ({ measure: measure(), goal: 100 }),
      line: () => ({ measures: [measure()], groupBy: 'c3', splitBy: 'c4' }),
      bar: () => ({ measures: [measure(), SUM], groupBy: 'c1', top: 2 }),
      donut: () => ({ measure: SUM, groupBy: random.pick(['c1', 'c4']) }),
      leaderboard: () => ({ measure: measure(), groupBy: 'c4' }),
      scatter: () => ({ x: 'c3', y: 'c2', splitBy: 'c1' }),
      table: () => ({ measures: [measure()], groupBy: random.pick(['c1', null]) }),
    };
    const kinds = Object.keys(CONFIGS);
    const { board, ids } = await createBoardOf(
      team,
      Object.fromEntries(
        kinds.map((kind) => [kind, { kind, dataset_id: dataset, config: CONFIGS[kind]() }]),
      ),
    );
    const visitor = await visiting(call(team.owner, 'create_share', { board }));
    const tab = openTab(supabaseTransport(team.owner));
    onTestFinished(() => tab.close());
    const member = new LiveBoard(tab.client, board);
    const states = kinds.map((kind) => {
      member.widget(ids[kind]).showPage({ offset: 0, limit: 200 });
      return tab.watch(member.widget(ids[kind]).settled);
    });

    const drawn = (kind, { main, trend } = {}) =>
      JSON.stringify(
        [
          main?.marks,
          main?.series,
          main?.rows,
          main?.points,
          trend?.marks,
          ['number', 'progress', 'donut'].includes(kind) && main?.totals,
        ],
        (_, it) =>
          it?.constructor === Object
            ? Object.entries(it).toSorted(([a], [b]) => a.localeCompare(b))
            : it,
      );
    const CHANGES = [
      () =>
        call(team.owner, 'edit_records', {
          dataset,
          rows: [{ c1: 'West', c2: random.below(500) }],
        }),
      () =>
        importRows(
          team.owner,
          dataset,
          'replace',
          Array.from({ length: 5 + random.below(40) }, row),
        ),
      () => {
        const filters = random.chance(0.5) ? [{ dataset, filter: NORTH }] : [];
        return call(team.owner, 'update_board', { board, patch: { default_view: { filters } } });
      },
      (kind = random.pick(kinds)) =>
        call(team.owner, 'edit_widgets', {
          board,
          patches: [{ id: ids[kind], set: { config: CONFIGS[kind]() } }],
        }),
    ];
    for (let step = 0; step < 10; step++) {
      await random.pick(CHANGES)();
      await tab.client.catchUp();
      const differing = () =>
        kinds.filter(
          (kind, index) =>
            states[index]()?.status !== 'ready' ||
            drawn(kind, states[index]().results) !==
              drawn(kind, visitor.widgets()[kind].drawing.results),
        );
      await expect.poll(differing).toEqual([]);
    }
  },
);
