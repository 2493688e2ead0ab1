import { createHash } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { tableFromIPC } from '@uwdata/flechette';
import { expect, onTestFinished, test } from 'vitest';
import { restoreSteps } from '../../src/sync/import-steps.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { supabaseTransport } from '../../src/sync/supabase-transport.ts';
import { unreliable } from '../sync/unreliable.ts';
import { founded, jobsByHand, rowOf } from '../support/background.ts';
import { ageRunners } from '../support/publishing.ts';
import { seededRandom } from '../support/random.ts';
import { openTab } from '../support/tabs.ts';
import { call, importRows, maintain, storedRows } from '../support/team.ts';

const COLUMNS = { Id: 'number', Secret: 'text', Day: 'date' };
const eventually = (read: () => unknown) => expect.poll(read, { timeout: 30_000 });

/** Texts this long make two parts. */
const WIDE = 420;
const rowsMarked = (mark: string, length: number, width = 0) =>
  Array.from({ length }, (_, row) => [row, `${mark}${row % 7}`.padEnd(width, '.'), '2026-03-01']);

async function withLargeDataset(width = 0) {
  const { server, team } = await founded();
  const { owner } = team;
  const dataset = await team.createDataset('Log', COLUMNS, {
    key: ['Id'],
    rows: rowsMarked('a', 10_000, width),
  });
  const { checkIn } = jobsByHand(server, team);
  const offered = () => call(owner, 'read_snapshot', { dataset });
  const ageTurns = (minutes: number) =>
    server.sql(
      `update private.snapshot_turns set began_at = began_at - interval '${minutes} minutes' where true`,
    );

  async function makeSnapshot() {
    const before = await offered();
    await ageTurns(1);
    expect((await checkIn()).snapshots).toEqual([dataset]);
    await eventually(async () => (await offered())?.id ?? before?.id).not.toBe(before?.id);
    return offered();
  }

  /** A new browser, with something that happens before each download. */
  function open(before = async (_args) => {}, transport = supabaseTransport(owner)) {
    const downloads = new Set<string>();
    const shown = new Set<string>();
    const tab = openTab({
      ...transport,
      async download(name, args, ...rest) {
        downloads.add(name);
        await before(args);
        return transport.download(name, args, ...rest);
      },
    });
    onTestFinished(() => tab.close());
    const grid = tab.watchDataset(dataset, (rows) => shown.add(digestOf(rows)));

    /** It must never have shown anything but the present rows. */
    async function expectPresentRowsFrom(...sources: string[]) {
      await eventually(grid.status).toBe('live');
      const ids = grid.dataset().columns.map(({ id }) => id);
      const stored = (await storedRows(server, dataset)).map(([id, cells]) => [
        id,
        Object.fromEntries(Object.entries(cells).filter(([column]) => ids.includes(column))),
      ]);
      expect([[...shown], [...downloads]]).toEqual([[digestOf(stored)], sources]);
    }
    return { ...grid, shown, expectPresentRowsFrom };
  }

  const partCount = async () => (await server.sql('select 1 from private.snapshot_parts')).length;
  const edit = (change: object) => call(owner, 'edit_records', { dataset, ...change });
  const deleteColumn = () =>
    call(owner, 'change_columns', { dataset, changes: [{ id: 'c2', removed: true }] });
  return {
    server,
    team,
    owner,
    dataset,
    checkIn,
    offered,
    ageTurns,
    makeSnapshot,
    open,
    partCount,
    edit,
    deleteColumn,
  };
}

function digestOf(rows) {
  const lines = rows.map(([id, { c1, c2, c3, c4 }]) => [id, c1, c2, c3, c4]);
  return createHash('md5').update(JSON.stringify(lines)).digest('hex');
}

/** Does something once, between the offer of a snapshot and its download. */
const midway = (work: () => Promise<unknown>) => {
  let done: Promise<unknown> | undefined;
  return async ({ part }) => {
    if (part === 0) await (done ??= work());
  };
};

test('a new browser starts from the runner’s snapshot and catches up, and then the runner rests', async () => {
  const { server, owner, dataset, offered, open, edit } = await withLargeDataset(WIDE);
  await open().expectPresentRowsFrom('read_records');
  await server.startRunner();
  await eventually(offered).toMatchObject({ rows: 10_000, parts: 2 });
  await eventually(() => server.sql('select 1 from private.leases')).toEqual([]);

  const changes = [
    { name: 'Paid', type: 'boolean' },
    { id: 'c2', name: 'Note' },
  ];
  await call(owner, 'change_columns', { dataset, changes });
  await edit({ rows: [{ id: 1, c2: null, c4: true }, { c1: -1 }], remove: [2] });
  const browser = open(midway(() => edit({ remove: [9999] })));
  await browser.expectPresentRowsFrom('read_snapshot_part');
  expect(browser.dataset().columns.map(({ name }) => name)).toEqual(['Id', 'Note', 'Day', 'Paid']);
});

test('a deleted column takes the snapshot with it at once, even from under a reader', async () => {
  const { owner, dataset, makeSnapshot, open, partCount, deleteColumn } = await withLargeDataset();
  await makeSnapshot();
  await open(midway(deleteColumn)).expectPresentRowsFrom('read_snapshot_part', 'read_records');
  expect(await partCount()).toBe(0);

  const { id: snapshot } = await makeSnapshot();
  const part = await call(owner, 'read_snapshot_part', { dataset, snapshot, part: 0 });
  expect(tableFromIPC(gunzipSync(Buffer.from(part, 'base64'))).names).toEqual([
    'id_step',
    'c1',
    'c3',
  ]);
  await open().expectPresentRowsFrom('read_snapshot_part');
});

test('a snapshot is not offered across a large import, a restore, a new type, a new epoch or a pruned log', async () => {
  const { server, owner, dataset, offered, makeSnapshot, open, partCount, edit } =
    await withLargeDataset();
  const id = crypto.randomUUID();
  const breaks = [
    () => importRows(owner, dataset, 'merge', rowsMarked('b', 6000), { id }),
    () => runImport(restoreSteps(supabaseTransport(owner), dataset, id), {}),
    () => importRows(owner, dataset, 'rewrite', [], { columns: [{ id: 'c3', type: 'text' }] }),
    () => server.sql('select private.after_restore()'),
    async () => {
      await edit({ remove: [1], rows: [{ c1: -1 }] });
      await server.sql('delete from private.changes where stream_id = $1', [dataset]);
    },
  ];
  await makeSnapshot();
  for (const breakOff of breaks) {
    await breakOff();
    expect(await offered()).toBeNull();
    await maintain(server);
    expect(await partCount()).toBe(0);
    await makeSnapshot();
    await open().expectPresentRowsFrom('read_snapshot_part');
  }
});

test('one that has fallen behind is made again, and the old one is kept a while for its readers', async () => {
  const { server, checkIn, ageTurns, makeSnapshot, open, partCount, edit } =
    await withLargeDataset();
  await makeSnapshot();
  await edit({ rows: [{ id: 1, c2: 'x' }] });
  await ageTurns(1);
  expect(await checkIn()).toBeUndefined();

  await edit({ rows: [{ id: 1, c2: 'x'.repeat(30_000) }] });
  await open(midway(() => makeSnapshot().then(() => maintain(server)))).expectPresentRowsFrom(
    'read_snapshot_part',
  );
  expect(await partCount()).toBe(2);
  await server.sql(
    `update private.snapshots set written_at = now() - interval '6 minutes' where true`,
  );
  await maintain(server);
  expect(await partCount()).toBe(1);

  await edit({ rows: [1, 2, 3, 4, 5].map((id) => ({ id, c2: 'y'.repeat(90_000) })) });
  await open().expectPresentRowsFrom('read_records');
});

test('a reader gets through a bad network, and past a snapshot that is damaged or short', async () => {
  const { server, owner, makeSnapshot, open } = await withLargeDataset(WIDE);
  await makeSnapshot();
  const network = unreliable(supabaseTransport(owner), seededRandom(1), 0);
  const cut = async () => (network.setCut(true), setTimeout(() => network.mend(), 300));
  await open(midway(cut), network.transport).expectPresentRowsFrom('read_snapshot_part');

  for (const damage of [
    'update private.snapshots set part_count = 1 where true',
    'update private.snapshot_parts set base64 = left(base64, 400) where true',
  ]) {
    await server.sql(damage);
    await open().expectPresentRowsFrom('read_snapshot_part', 'read_records');
  }
});

test('someone who loses access midway is shown nothing', async () => {
  const { server, team, owner, dataset, makeSnapshot, open, partCount } = await withLargeDataset();
  const ben = await team.invite('Ben', 'viewer');
  await makeSnapshot();
  const { id: member } = await rowOf(owner, 'members', { name: 'Ben' });
  const remove = () => call(owner, 'remove_member', { member });
  const browser = open(midway(remove), supabaseTransport(ben));
  await eventually(browser.status).toBe('gone');
  expect(browser.shown.size).toBe(0);

  await call(owner, 'delete_dataset', { dataset });
  expect([await partCount(), await server.sql('select 1 from private.snapshot_turns')]).toEqual([
    0,
    [],
  ]);
});

test('what a killed runner left is never offered, and each failed try doubles the rest', async () => {
  const { server, team, owner, dataset, offered, ageTurns, partCount, deleteColumn } =
    await withLargeDataset();
  const runner = server.withSecretKey();
  const claim = async () =>
    (await call(runner, 'claim_work', { runner: crypto.randomUUID() })).leases[0]?.id;
  const { epoch, seq } = await call(owner, 'read_changes', { stream: dataset });
  const stamp = { id: team.workspace, epoch, seq, column_types: { c2: 'text' }, row_count: 1 };
  const write = (lease: string, part: number, is_last = false) =>
    call(runner, 'write_snapshot_part', { lease, dataset, stamp, part, base64: '', is_last });

  const killed = await claim();
  expect(await call(runner, 'begin_snapshot', { lease: killed, dataset })).toBe(true);
  await write(killed, 0);
  await write(killed, 0);
  await expect(write(killed, 2, true)).rejects.toThrow('moved on');
  await ageRunners(server);
  await expect(write(killed, 1, true)).rejects.toThrow('lease has run out');
  expect([await offered(), await partCount()]).toEqual([null, 1]);
  await server.sql(
    `update private.snapshots set written_at = now() - interval '6 minutes' where true`,
  );
  await maintain(server);
  expect(await partCount()).toBe(0);

  await ageTurns(1);
  expect(await claim()).toBeUndefined();
  await ageRunners(server);
  await ageTurns(1);
  const lease = await claim();
  expect(await call(runner, 'begin_snapshot', { lease, dataset })).toBe(true);
  await deleteColumn();
  await expect(write(lease, 0, true)).rejects.toThrow('moved on');
  expect(await call(runner, 'begin_snapshot', { lease, dataset })).toBe(false);
  await ageRunners(server);
  await ageTurns(3);
  expect([await claim(), await partCount()]).toEqual([undefined, 0]);
});

test('an installation makes two at a time, however many are due', async () => {
  const { server, team } = await founded();
  for (const name of ['A', 'B', 'C']) {
    const { id: workspace } = await call(team.owner, 'create_workspace', { name });
    await call(team.owner, 'create_dataset', { workspace, name });
  }
  await server.sql('update private.datasets set row_count = 10000 where true');
  const claim = () => call(server.withSecretKey(), 'claim_work', { runner: team.workspace });
  while ((await claim()).more);
  expect((await claim()).leases).toHaveLength(2);
});
