import { afterAll, expect, onTestFinished, test } from 'vitest';
import { importSteps } from '../../src/sync/import-steps.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { seededRandom } from '../support/random.ts';
import { startServer } from '../support/server.ts';
import { openTab } from '../support/tabs.ts';
import { call, cellsOf, foundTeam, importRows, storedRows } from '../support/team.ts';
import { unreliable } from './unreliable.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);
const ben = supabaseTransport(await team.invite('Ben'));

const eventually = (read: () => unknown) => expect.poll(read, { timeout: 30_000 });
const COLUMNS = [
  { name: 'Item', type: 'text' },
  { name: 'Count', type: 'number' },
];
/** Two batches are too many rows for one change. */
const BATCH_ROWS = 3000;
const rowsOf = (mark: string, count = BATCH_ROWS) =>
  Array.from({ length: count }, (_, index) => [`${mark}${index}`, index]);

function createDraft(): Promise<string> {
  const draft = { workspace: team.workspace, name: 'Stock', columns: COLUMNS, draft: true };
  return call(team.owner, 'create_dataset', draft);
}

/** An import that the test takes through its steps. */
async function begin(dataset: string, plan = {}) {
  const steps = importSteps(supabaseTransport(team.owner), {
    dataset,
    mode: 'append',
    source: 'stock.csv',
    ...plan,
  });
  while ((await steps.begin()).status !== 'running');
  let batches = 0;
  return {
    cancel: () => steps.cancel(),
    write: (rows) => steps.writeBatch(batches++, JSON.stringify(rows.map(cellsOf))),
    async commit() {
      while ((await steps.finish(batches)).status !== 'committed');
    },
  };
}

function follow(dataset: string, transport = ben) {
  const fetched: number[] = [];
  const shown: number[] = [];
  let gate = Promise.resolve();
  const tab = openTab({
    ...transport,
    async download(name, args) {
      await gate;
      const page = await transport.download(name, args);
      fetched.push(...JSON.parse(new TextDecoder().decode(page)).rows.map(([id]) => id));
      return page;
    },
  });
  onTestFinished(() => tab.close());
  const grid = tab.watchDataset(dataset, (all) => shown.push(all.length));
  return {
    ...grid,
    client: tab.client,
    fetched,
    shown,
    /** Holds up pages until the function that this returns is called. */
    stall() {
      let open;
      gate = new Promise((resolve) => (open = resolve));
      return open;
    },
  };
}

async function expectStored(grid, dataset: string) {
  const stored = await storedRows(server, dataset);
  await eventually(() => [grid.status(), grid.rows()?.length]).toEqual(['live', stored.length]);
  await grid.catchUp();
  expect(await grid.readRows()).toEqual(stored);
}

/** A reader who has the first batch of a running import. */
async function halfway(plan = {}) {
  const dataset = await createDraft();
  const running = await begin(dataset, plan);
  await running.write(rowsOf('a'));
  const grid = follow(dataset);
  await eventually(() => grid.fetched.length).toBe(BATCH_ROWS);
  return { dataset, running, grid };
}

test.each([
  ['few', 1],
  ['many', BATCH_ROWS],
])('a new dataset of %s rows loads as it is written, and shows at its commit', async (_, more) => {
  const { dataset, running, grid } = await halfway();
  await running.write(rowsOf('b', more));
  await eventually(() => grid.fetched.length).toBe(BATCH_ROWS + more);
  expect([grid.status(), grid.dataset(), grid.shown]).toEqual(['loading', undefined, []]);

  await running.commit();
  await expectStored(grid, dataset);
  expect(grid.fetched).toHaveLength(BATCH_ROWS + more);
  expect(new Set(grid.shown)).toEqual(new Set([BATCH_ROWS + more]));
  const [{ seq: _seq, ...described }] = await ben.select('datasets', { id: dataset });
  expect(grid.dataset()).toMatchObject(described);
});

test('it has the columns that the import brings, and the part that it fills in', async () => {
  const columns = [{ name: 'Site', type: 'text' }];
  const { dataset, running, grid } = await halfway({ columns, part_column: 'Site', part: 'York' });
  await running.commit();
  await expectStored(grid, dataset);
  expect(grid.rows()[0]).toEqual([1, { c1: 'a0', c2: 0, c3: 'York' }]);
});

test.each([
  [
    'edits',
    (dataset) =>
      call(team.owner, 'edit_records', {
        dataset,
        rows: [{ id: 1, c2: -1 }, { id: 4000, c2: -2 }, { c1: 'late' }],
        remove: [2, 4001],
      }),
  ],
  ['another file', (dataset) => importRows(team.owner, dataset, 'replace', rowsOf('c', 5001))],
])('a slow reader is overtaken by the commit and %s', async (_, overtake) => {
  const { dataset, running, grid } = await halfway();
  const letThrough = grid.stall();
  await running.write(rowsOf('b'));
  await running.commit();
  await overtake(dataset);
  letThrough();
  await expectStored(grid, dataset);
});

test('a reader who is far behind at the commit starts again if there is a snapshot', async () => {
  const dataset = await createDraft();
  const running = await begin(dataset);
  await running.write(rowsOf('a'));
  let wake;
  const asleep = new Promise((resolve) => (wake = resolve));
  const grid = follow(dataset, {
    ...ben,
    async call(name, args) {
      if (name === 'read_first_import' && grid.fetched.length > 0) await asleep;
      // So few rows get none, and so are then read as records.
      return name === 'read_snapshot' ? { seq: 1 } : ben.call(name, args);
    },
  });
  await eventually(() => grid.fetched.length).toBe(BATCH_ROWS);
  await running.write(rowsOf('b'));
  await running.commit();
  wake();
  await expectStored(grid, dataset);
  expect(grid.seeds()).toBe(1);
});

test('a row that is added to the draft meanwhile is not missed', async () => {
  const { dataset, running, grid } = await halfway();
  await call(team.owner, 'edit_records', { dataset, rows: [{ c1: 'typed' }] });
  await running.write(rowsOf('b'));
  await running.commit();
  await expectStored(grid, dataset);
  expect(grid.rows()).toHaveLength(2 * BATCH_ROWS + 1);
});

test('nothing stays of an interrupted import when another takes its place', async () => {
  const { dataset, grid } = await halfway();
  await server.sql(
    `update private.imports set lease_ends_at = '2000-01-01' where dataset_id = $1`,
    [dataset],
  );
  await importRows(team.owner, dataset, 'append', rowsOf('b', 2));
  await expectStored(grid, dataset);
  expect(new Set(grid.shown)).toEqual(new Set([2]));
});

test('a cancelled import is gone, and no trouble to the connection', async () => {
  const { running, grid } = await halfway();
  await running.cancel();
  await eventually(grid.status).toBe('gone');
  expect(grid.shown).toEqual([]);
  expect(grid.client.connection.value).toEqual({ status: 'live' });
});

test('it loads over a network that loses requests', async () => {
  const dataset = await createDraft();
  const running = await begin(dataset);
  const network = unreliable(ben, seededRandom(7), 0.5);
  const grid = follow(dataset, network.transport);
  for (const [batch, mark] of ['a', 'b', 'c'].entries()) {
    await running.write(rowsOf(mark));
    await eventually(() => grid.fetched.at(-1)).toBe((batch + 1) * BATCH_ROWS);
  }
  await running.commit();
  network.mend();
  await expectStored(grid, dataset);
});

test('staged rows are read only when asked for, and only of a first import', async () => {
  const { dataset, running } = await halfway();
  expect((await ben.call('read_records', { dataset })).rows).toEqual([]);
  await running.commit();
  await (await begin(dataset)).write(rowsOf('b'));
  const { rows } = await ben.call('read_records', { dataset, staged: true });
  expect(rows).toHaveLength(BATCH_ROWS);
});
