import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { DISK_FULL } from '../../src/model/limits.ts';
import { runCli } from '../support/cli.ts';
import { PRODUCT_MIGRATIONS } from '../support/databases.ts';
import { feedFor } from '../support/feed.ts';
import { smallDisk } from '../support/small-disk.ts';
import { foundTeam } from '../support/team.ts';
import { eventually, expectHealthy, ownFolder, ownServer, request } from './helpers.ts';

// Each test starts its database several times.
vi.setConfig({ testTimeout: 180_000 });

function expectRefusal({ code, stderr }: Awaited<ReturnType<typeof runCli>>) {
  expect(stderr).toMatch(/^The disk that holds .* is full\./m);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(code).toBe(1);
}

test('a full disk is named as the cause, can be backed up, and loses nothing', async (context) => {
  const disk = await smallDisk(context, 200);
  const server = await ownServer({
    migrations: PRODUCT_MIGRATIONS,
    pglite: true,
    parent: disk.root,
  });
  const team = await foundTeam(server);
  const dataset = await team.createDataset('Log', { Text: 'text' });
  const feed = await feedFor(server, team, dataset);
  const rows = (count: number) =>
    Array.from({ length: count }, () => ({ Text: randomBytes(500).toString('hex') }));
  const health = async () => (await fetch(`${server.url}/healthz`)).json();
  expect((await feed.post(rows(1))).status).toBe(200);

  disk.fill();
  expect((await fetch(`${server.url}/healthz`)).status).toBe(503);
  expect(await health()).toEqual({ status: 'disk full' });
  expect(await feed.post(rows(500))).toMatchObject({ status: 503, body: { message: DISK_FULL } });
  const edit = { dataset, rows: rows(500).map(({ Text }) => ({ c1: Text })) };
  expect(await team.owner.rpc('edit_records', edit)).toMatchObject({
    status: 503,
    error: { message: DISK_FULL },
  });

  const elsewhere = ownFolder();
  const archive = path.join(elsewhere, 'wall.tar.gz');
  expect(await server.cli(['backup', archive])).toMatchObject({ code: 0, stderr: '' });
  expect(fs.readdirSync(elsewhere)).toEqual(['wall.tar.gz']);
  const otherDisk = await smallDisk(context, 1);
  otherDisk.fill();
  expectRefusal(await server.cli(['backup', path.join(otherDisk.root, 'wall.tar.gz')]));
  expectRefusal(await server.cli(['restore', archive, '--force']));

  await server.kill();
  expect(await server.cli(['backup', archive])).toMatchObject({ code: 0 });

  disk.fill();
  await server.restart();
  expect(await health()).toEqual({ status: 'disk full' });
  expect(await feed.rows()).toHaveLength(1);

  disk.makeRoom();
  await expectHealthy(server);
  await eventually(async () => expect((await feed.post(rows(500))).status).toBe(200));
  expect(await feed.rows()).toHaveLength(501);

  expect((await server.cli(['restore', archive, '--force'])).code).toBe(0);
  expect(await feed.rows()).toHaveLength(1);
});

test('a database whose log has no room lives on the reserve, then waits for more', async (context) => {
  const disk = await smallDisk(context, 200);
  const server = await ownServer({ pglite: true, parent: disk.root });
  const backUp = () => server.cli(['backup', path.join(ownFolder(), 'wall.tar.gz')]);
  async function useUpLog() {
    const useUpSegment = `select pg_logical_emit_message(true, '', ''), pg_switch_wal()`;
    for (let n = 0; n < 10; n++) await server.sql(useUpSegment);
  }
  await server.sql('create table public.log (n integer)');

  disk.fill();
  await expect(useUpLog).rejects.toThrow('The backend process ended');
  await eventually(() => server.sql('select 1'));
  expect(await backUp()).toMatchObject({ code: 0 });

  await expect(useUpLog).rejects.toThrow('The backend process ended');
  const feeding = request(server, '/functions/v1/ingest', { body: [] });
  expectRefusal(await backUp());
  const answer = await feeding;
  expect([answer.status, (await answer.json()).message]).toEqual([503, DISK_FULL]);

  disk.makeRoom();
  await expectHealthy(server);
  await server.sql('insert into public.log values (1)');
});

test('a first start with no room for a database says so', async (context) => {
  const { root } = await smallDisk(context, 2);
  expectRefusal(await runCli(['serve', '--port', '0', '--data', path.join(root, 'data')]));
});
