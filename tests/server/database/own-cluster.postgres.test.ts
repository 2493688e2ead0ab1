import path from 'node:path';
import postgres from 'postgres';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../support/postgres-cluster.js';
import { eventually, expectHealthy, join, ownFolder, ownServer } from '../helpers.ts';

const cluster = await startCluster();
afterAll(() => cluster.remove());

async function asSuperuser(...statements: string[]) {
  const sql = postgres(cluster.url, { max: 1 });
  for (const statement of statements) await sql.unsafe(statement);
  await sql.end();
}

test('a login that is no superuser is told what it lacks, and then serves and takes a PGlite backup', async () => {
  await asSuperuser('create role tallywall login', 'create database tallywall owner tallywall');
  const env = { DATABASE_URL: cluster.url.replaceAll(/postgres(?=@|$)/g, 'tallywall') };
  await expect(ownServer({ env })).rejects.toThrow(/member of the roles anon/);
  await asSuperuser(
    'create role anon; create role authenticated; create role service_role bypassrls',
    'grant anon, authenticated, service_role to tallywall',
  );

  const [small, large] = [await ownServer({ pglite: true }), await ownServer({ env })];
  const ada = await small.signUp();
  await ada.rpc('add_note', { body: 'moved up', extra: { n: [1.5] } });
  const archive = path.join(ownFolder(), 'backup.tar.gz');
  await small.cli(['backup', archive]);
  expect(await large.cli(['restore', archive])).toMatchObject({ code: 0 });

  const moved = await (await large.reconnect()).signIn(ada.email);
  expect((await moved.from('notes').select()).data).toEqual(
    (await ada.from('notes').select()).data,
  );
  expect((await moved.rpc('add_note', { body: 'next' })).data).toBe(2);
}, 120_000);

test('a server starts while one on another database is making the cluster’s roles', async () => {
  const fresh = await startCluster();
  const sql = postgres(fresh.url, { max: 2 });
  onTestFinished(() => sql.end().then(() => fresh.remove()));
  let starting!: ReturnType<typeof ownServer>;
  await sql.begin(async (other) => {
    await other`create role anon`;
    starting = ownServer({ env: { DATABASE_URL: fresh.url } });
    const waiting = () => sql`select from pg_locks where not granted`;
    await expect.poll(waiting, { timeout: 60_000 }).toHaveLength(1);
  });
  await expectHealthy(await starting);
}, 120_000);

test.each(['fast', 'immediate'])(
  'the server rides out a stop of the database (%s)',
  async (mode) => {
    await asSuperuser(`create database ${mode}_stop`);
    const server = await ownServer({
      env: { DATABASE_URL: cluster.url.replace(/postgres$/, `${mode}_stop`) },
    });
    const ada = await server.signUp();
    await ada.rpc('set_pass', { topic: 'news', may_write: false });
    const listener = await join(ada, 'news', { private: true });
    const { refresh_token } = (await ada.auth.getSession()).data.session!;
    const interrupted = ada.rpc('spin', { seconds: 30 }).then((result) => result);
    await eventually(async () =>
      expect(
        await server.sql(`select from pg_stat_activity where query like 'select public.spin%'`),
      ).toHaveLength(1),
    );

    cluster.stop(mode);
    expect((await interrupted).status).toBe(503);
    expect((await ada.rpc('whoami')).status).toBe(503);
    expect((await ada.from('notes').select().retry(false)).status).toBe(503);
    const refresh = await fetch(`${server.url}/auth/v1/token?grant_type=refresh_token`, {
      method: 'POST',
      headers: { apikey: server.key },
      body: JSON.stringify({ refresh_token }),
    });
    expect(refresh.status).toBe(503);
    await eventually(async () => expect((await fetch(`${server.url}/healthz`)).status).toBe(503));

    cluster.start();
    await expectHealthy(server);
    expect((await ada.auth.refreshSession()).error).toBeNull();
    await eventually(() => expect(listener.states.slice(1).at(-1)).toBe('SUBSCRIBED'));
    await ada.rpc('announce', { topic: 'news', payload: {} });
    await expect.poll(listener.events).toEqual(['news']);
    expect(server.output()).not.toContain('Restarting the backend');
  },
  120_000,
);
