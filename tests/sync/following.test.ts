import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { FIRST_DRAFT_ROW_ID } from '../../src/model/row.ts';
import { Unavailable } from '../../src/sync/errors.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import type { Transport } from '../../src/sync/transport.ts';
import { seededRandom } from '../support/random.ts';
import { startServer, type SignedIn, type TestServer } from '../support/server.ts';
import { openTab, type Tab } from '../support/tabs.ts';
import { call, foundTeam, importRows, storedRows, type Team } from '../support/team.ts';
import { unreliable } from './unreliable.ts';

let server: TestServer;
let team: Team;
let ben: SignedIn;
const tabs: Tab[] = [];

beforeAll(async () => {
  server = await startServer();
  team = await foundTeam(server);
  ben = await team.invite('Ben');
});
afterEach(() => tabs.splice(0).forEach((tab) => tab.close()));
afterAll(() => server.stop());

const eventually = (read: () => unknown) => expect.poll(read, { timeout: 20_000 });
const COLUMNS = { Item: 'text', Count: 'number' };
const stock = (rows: unknown[][] = [['pens', 1]]) => team.createDataset('Stock', COLUMNS, { rows });
const patch = (dataset: string, cells: object) =>
  call(team.owner, 'edit_records', { dataset, rows: [{ id: 1, ...cells }] });

function tabOn(transport: Transport = supabaseTransport(ben), kept?) {
  tabs.push(openTab(transport, kept));
  return tabs.at(-1)!;
}

async function watching(dataset: string, tab = tabOn()) {
  const grid = tab.watchDataset(dataset);
  await eventually(grid.status).toBe('live');
  return grid;
}

/** Ben's transport, with something that happens around each of its calls. */
function intercepted(around: (name: string, args, send: () => Promise<unknown>) => unknown) {
  const real = supabaseTransport(ben);
  const through = (method: string) => async (name, args) =>
    around(name, args, () => real[method](name, args));
  return { ...real, call: through('call'), download: through('download') };
}

test('a change arrives by message alone, with no request', async () => {
  const dataset = await stock();
  const requests: string[] = [];
  const grid = await watching(
    dataset,
    tabOn(intercepted((name, _, send) => (requests.push(name), send()))),
  );
  await grid.catchUp();
  requests.length = 0;

  await patch(dataset, { c2: 7 });
  await eventually(grid.rows).toEqual([[1, { c1: 'pens', c2: 7 }]]);
  expect(requests).toEqual([]);
});

test('a change too large for a message, and a burst past the budget, are fetched', async () => {
  const dataset = await stock();
  const grid = await watching(dataset);

  const long = Array.from({ length: 4 }, () => ({ c1: 'x'.repeat(90_000) }));
  await call(team.owner, 'edit_records', { dataset, rows: long });
  await eventually(() => grid.rows().length).toBe(5);

  await server.sql(
    `select private.publish_records(datasets, private.write_records(
       datasets, jsonb_build_array(jsonb_build_object('id', 1, 'c2', n)), '{}', false
     ), false) from private.datasets, generate_series(1, 40) as n where id = $1`,
    [dataset],
  );
  await eventually(() => grid.rows()[0][1].c2).toBe(40);
  expect(grid.seeds()).toBe(1);
});

test('a stream says, to those who ask, that its budget is spent', async () => {
  const stream = await stock();
  const spend = (messages: number, until: string) =>
    server.sql(
      `update private.streams set window_messages = $2, window_ends_at = $3 where id = $1`,
      [stream, messages, until],
    );
  const isSpent = async () => (await call(team.owner, 'read_changes', { stream })).more;

  await spend(1000, 'infinity');
  expect(await isSpent()).toBe(true);
  await spend(1, 'infinity');
  expect(await isSpent()).toBeUndefined();
  await spend(1000, '-infinity');
  expect(await isSpent()).toBeUndefined();
});

test('a seed that overlaps edits and a commit shows only exact states', async () => {
  const wide = (count: number, mark: string) =>
    Array.from({ length: count }, (_, index) => [mark.repeat(1300), index]);
  const dataset = await stock(wide(7000, 'a'));
  const interruptions = [
    () => call(team.owner, 'edit_records', { dataset, rows: [{ id: 1, c2: -1 }], remove: [2] }),
    () => importRows(team.owner, dataset, 'replace', wide(6000, 'b')),
    () => call(team.owner, 'edit_records', { dataset, rows: [{ id: 7001, c2: -2 }] }),
  ];
  const tab = tabOn(
    intercepted(async (name, args, send) => {
      if (name === 'read_records' && args.after > 0) await interruptions.shift()?.();
      return send();
    }),
  );

  const shown: number[] = [];
  const grid = tab.watchDataset(dataset, (rows) => shown.push(rows.length));
  await eventually(grid.status).toBe('live');
  await eventually(() => interruptions).toEqual([]);
  await grid.catchUp();
  await eventually(grid.rows).toEqual(await storedRows(server, dataset));
  expect(new Set(shown)).toEqual(new Set([6999, 6000]));
});

test('a page that is lost on its way, and is another when fetched again, leaves no gap', async () => {
  const rows = Array.from({ length: 7000 }, (_, index) => ['a'.repeat(1300), index]);
  const dataset = await stock(rows);
  const lengthened = Array.from({ length: 1000 }, (_, index) => ({
    id: index + 1,
    c1: 'b'.repeat(3000),
  }));
  const mishaps = [() => call(team.owner, 'edit_records', { dataset, rows: lengthened })];
  const tab = tabOn(
    intercepted(async (name, _args, send) => {
      const answer = await send();
      const mishap = name === 'read_records' && mishaps.shift();
      if (!mishap) return answer;
      await mishap();
      throw new Unavailable('The connection broke.');
    }),
  );

  const grid = tab.watchDataset(dataset);
  await eventually(grid.status).toBe('live');
  expect(mishaps).toEqual([]);
  expect(grid.rows()).toEqual(await storedRows(server, dataset));
});

test('a small import is a change like any other, and one that replaces all is loaded afresh', async () => {
  const dataset = await stock();
  const grid = await watching(dataset);

  await importRows(team.owner, dataset, 'append', [['ink', 2]]);
  await eventually(() => grid.rows().length).toBe(2);
  expect(grid.seeds()).toBe(1);

  await importRows(
    team.owner,
    dataset,
    'replace',
    Array.from({ length: 5001 }, () => ['clip', 3]),
  );
  await eventually(() => grid.rows().length).toBe(5001);
  expect(grid.seeds()).toBe(2);
});

test('a client that is ahead of a restored database starts again', async () => {
  const dataset = await stock();
  const grid = await watching(dataset);
  await patch(dataset, { c2: 7 });
  await eventually(() => grid.rows()[0][1].c2).toBe(7);

  await server.sql(
    `update private.record_versions set cells_json = '{"c1": "older"}' where dataset_id = $1`,
    [dataset],
  );
  await server.sql('select private.after_restore()');
  await grid.catchUp();
  expect(await grid.readRows()).toEqual([[1, { c1: 'older' }]]);
});

test('edits made offline show at once, survive a reload and arrive in order', async () => {
  const dataset = await stock();
  const network = unreliable(supabaseTransport(ben), seededRandom(1), 0);
  const before = tabOn(network.transport);
  const grid = await watching(dataset, before);

  network.setCut(true);
  void grid.edit({ add: [[FIRST_DRAFT_ROW_ID, { c1: 'ink' }]] });
  void grid.edit({ patch: [[FIRST_DRAFT_ROW_ID, { c2: 5 }]] });
  expect((await grid.readRows()).at(-1)).toEqual([FIRST_DRAFT_ROW_ID, { c1: 'ink', c2: 5 }]);
  expect(before.client.waitingEdits.value).toBe(2);
  before.close();

  const after = tabOn(supabaseTransport(ben), before.kept);
  await eventually(() => after.kept.size).toBe(0);
  expect((await storedRows(server, dataset)).at(-1)).toEqual([2, { c1: 'ink', c2: 5 }]);
});

test('an edit whose answer is lost applies once', async () => {
  const dataset = await stock();
  let losses = 2;
  const tab = tabOn(
    intercepted(async (name, _, send) => {
      const answer = await send();
      if (name === 'edit_records' && losses-- > 0) throw new Unavailable('Lost.');
      return answer;
    }),
  );
  const grid = await watching(dataset, tab);

  expect(await grid.edit({ add: [[FIRST_DRAFT_ROW_ID, { c1: 'ink' }]] })).toMatchObject({
    ids: [2],
  });
  expect(await storedRows(server, dataset)).toHaveLength(2);
  expect(await grid.readRows()).toEqual(await storedRows(server, dataset));
});

test('a refused edit rolls back with its reason, and later ones still go', async () => {
  const dataset = await stock([
    ['pens', 1],
    ['ink', 2],
  ]);
  const network = unreliable(supabaseTransport(ben), seededRandom(1), 0);
  const tab = tabOn(network.transport);
  const grid = await watching(dataset, tab);

  network.setCut(true);
  void grid.edit({ patch: [[1, { c2: 9 }]] });
  const last = grid.edit({ patch: [[2, { c2: 8 }]] });
  await call(team.owner, 'edit_records', { dataset, remove: [1] });
  network.mend();
  await last;

  expect(tab.refusals).toEqual(['A row that this change writes to has been deleted.']);
  await eventually(grid.rows).toEqual([[2, { c1: 'ink', c2: 8 }]]);
});

test('when a member is removed, they are cut off and the others carry on', async () => {
  const dataset = await stock();
  const cy = await team.invite('Cy');
  const [stays, goes] = [
    await watching(dataset),
    await watching(dataset, tabOn(supabaseTransport(cy))),
  ];

  const { data: member } = await team.owner.from('members').select().eq('name', 'Cy').single();
  await call(team.owner, 'remove_member', { member: member.id });
  await eventually(goes.status).toBe('gone');
  await patch(dataset, { c2: 7 });
  await eventually(() => stays.rows()[0][1].c2).toBe(7);
  expect(goes.rows()[0][1].c2).toBe(1);
});

test('a deleted dataset is gone at once for those who follow it', async () => {
  const dataset = await stock();
  const grid = await watching(dataset);
  await call(team.owner, 'delete_dataset', { dataset });
  await eventually(grid.status).toBe('gone');
});

test('a client carries on across a server restart', async () => {
  const dataset = await stock();
  const grid = await watching(dataset);
  await server.restart();
  await patch(dataset, { c2: 7 });
  await eventually(() => [grid.status(), grid.rows()[0][1].c2]).toEqual(['live', 7]);
  expect(grid.seeds()).toBe(1);
});
