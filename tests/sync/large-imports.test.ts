import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { liveDataset } from '../../src/client/datasets/live-dataset.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { startServer } from '../support/server.ts';
import { openTab } from '../support/tabs.ts';
import { call, foundTeam, importRows, maintain, storedRows } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);
const real = supabaseTransport(team.owner);

const eventually = (read: () => unknown) => expect.poll(read, { timeout: 30_000 });

/** 25 of these are too many bytes for one change, and 45 for one page. */
const rows = (from: number, to: number, mark: string, step = 1) =>
  Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => [
    from + index * step,
    mark.repeat(90_000),
  ]);
const stock = (count: number, key = ['Id']) =>
  team.createDataset('Stock', { Id: 'number', Text: 'text' }, { key, rows: rows(0, count, 'a') });
const merge = (dataset: string, merged) => importRows(team.owner, dataset, 'merge', merged);

/** Rows in few words: each one's key and mark. */
const brief = (all) => all.map(([, { c1, c2 }]) => `${c1}${c2[0]}`).join(' ');
const stored = async (dataset: string) => brief(await storedRows(server, dataset));

/** Follows a dataset, with something that happens before each page is asked for. */
function follow(dataset: string, beforePage = async (_args) => {}) {
  const fetched: number[] = [];
  const shown: string[] = [];
  const tab = openTab({
    ...real,
    async download(name, args) {
      await beforePage(args);
      const page = await real.download(name, args);
      fetched.push(...JSON.parse(new TextDecoder().decode(page)).rows.map(([, { c1 }]) => c1));
      return page;
    },
  });
  onTestFinished(() => tab.close());
  const grid = tab.watchDataset(dataset, (all) => shown.push(brief(all)));
  return { ...grid, client: tab.client, fetched, shown };
}

test('a large import costs the rows that it wrote, and shows all at once', async () => {
  const dataset = await stock(60);
  const grid = follow(dataset);
  await eventually(grid.status).toBe('live');
  const before = await stored(dataset);
  grid.fetched.length = 0;

  // Of every three rows one stays, one changes and one goes; and ten are new.
  const written = [...rows(1, 60, 'b', 3), ...rows(60, 70, 'b')];
  await importRows(team.owner, dataset, 'mirror', [...rows(0, 60, 'a', 3), ...written]);
  const after = await stored(dataset);
  await eventually(() => grid.shown.at(-1)).toBe(after);
  expect(new Set(grid.shown)).toEqual(new Set([before, after]));
  expect(grid.fetched).toEqual(written.map(([id]) => id));

  // What a released client goes by.
  const { changes } = await call(team.owner, 'read_changes', { stream: dataset, after: 1 });
  expect(changes).toMatchObject([{ reload: true }]);
});

test.each([
  ['merges', 'merge', ['Id'], 25],
  ['replacements', 'replace', [], 50],
])('a load ends although %s overtake every page', async (_, mode, key, count) => {
  const dataset = await stock(50, key);
  const states = [await stored(dataset)];
  let isBusy = true;
  const grid = follow(dataset, async () => {
    if (!isBusy) return;
    await importRows(team.owner, dataset, mode, rows(0, count, String(states.length % 10)));
    states.push(await stored(dataset));
  });

  await eventually(() => new Set(grid.shown).size).toBeGreaterThan(1);
  isBusy = false;
  await eventually(() => [grid.status(), grid.shown.at(-1) === states.at(-1)]).toEqual([
    'live',
    true,
  ]);
  expect(grid.shown[0]).toBe(states[0]);
  expect(states).toEqual(expect.arrayContaining(grid.shown));
});

test('a copy that is behind says since when, and so does the connection', async () => {
  const dataset = await stock(30);
  let letThrough;
  const slowLine = new Promise((resolve) => (letThrough = resolve));
  const grid = follow(dataset, async ({ spans }) => spans && slowLine);
  const state = () => liveDataset(grid.client, dataset).state.peek();
  await eventually(grid.status).toBe('live');

  const importedAt = Date.now();
  await merge(dataset, rows(0, 25, 'b'));
  await eventually(grid.status).toBe('behind');
  const since = state().behindSince;
  expect(since).toBeGreaterThanOrEqual(importedAt);
  expect(grid.client.connection.value).toEqual({ status: 'behind', since });

  letThrough();
  await eventually(state).toMatchObject({ status: 'live', behindSince: undefined });
  expect(grid.client.connection.value).toEqual({ status: 'live' });
});

test('the clean-up spares what a slow reader holds, and refuses one who let go', async () => {
  const dataset = await stock(30);
  const before = await stored(dataset);
  const reader = { dataset, since: 1 };
  const read = async () => brief((await call(team.owner, 'read_records', reader)).rows);
  const logged = async () =>
    (await call(team.owner, 'read_changes', { stream: dataset, after: 1 })).changes[0]?.seq;
  async function passTime(seconds: number) {
    await server.sql(`update private.holds set ends_at = ends_at - interval '${seconds} seconds'`);
    await maintain(server);
  }

  await merge(dataset, rows(0, 25, 'b'));
  for (const mark of 'cdefghij') await merge(dataset, rows(29, 30, mark));
  await server.sql('update private.streams set bytes_logged = 1e9 where id = $1', [dataset]);
  await passTime(60);
  await call(team.owner, 'hold_records', reader);
  await passTime(60);
  expect([await read(), await logged()]).toEqual([before, 2]);

  await passTime(35);
  await expect(read()).rejects.toMatchObject({ status: 409 });
  await expect(call(team.owner, 'hold_records', reader)).rejects.toMatchObject({ status: 409 });
  await passTime(10);
  expect(await logged()).toBeUndefined();
});

test('a slow load renews its hold', async () => {
  vi.useFakeTimers({ toFake: ['setInterval'] });
  const dataset = await stock(1);
  const holds = () => server.sql('select from private.holds where stream_id = $1', [dataset]);
  const grid = follow(dataset, async () => void vi.advanceTimersByTime(30_000));
  await vi.waitFor(async () => expect(await holds()).toHaveLength(1), { timeout: 30_000 });
  await eventually(grid.status).toBe('live');
});
