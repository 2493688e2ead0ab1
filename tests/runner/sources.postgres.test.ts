import postgres from 'postgres';
import { afterAll, expect, test } from 'vitest';
import { readTable } from '../../src/formats/read.ts';
import { fetchLink } from '../../src/runner/sources/fetch-link.ts';
import { founded, rowOf } from '../support/background.ts';
import { startCluster } from '../support/postgres-cluster.js';
import { call, storedRows } from '../support/team.ts';
import { LOOPBACK } from '../support/web.ts';

const cluster = await startCluster();
const sql = postgres(cluster.url, { onnotice() {} });
afterAll(async () => {
  await sql.end();
  cluster.remove();
});
await sql.unsafe(`
  create table orders (id bigint, total numeric, paid boolean, day date, at timestamptz, note text);
  insert into orders values
    (9007199254740993, 1.234, true, '2026-03-01', '2026-03-01 10:00+01', 'a "b"'), (2, null, false, null, null, null);
  create role reader login password 'p@ss/S3CRET'; grant select on orders to reader`);
const [{ hba_file: rules }] = await sql`show hba_file`;
await sql.unsafe(
  `copy (values ('host all reader 127.0.0.1/32 scram-sha-256'), ('host all postgres 127.0.0.1/32 trust')) to '${rules}'`,
);
await sql`select pg_reload_conf()`;
const asReader = (password: string) => cluster.url.replace('//postgres@', `//reader:${password}@`);

async function rowsOf(query: string, url = cluster.url) {
  const { bytes, problem } = await fetchLink(
    { kind: 'postgres', url, query },
    { allowed: ['127.0.0.1'] },
  );
  return problem ?? (await readTable(bytes)).rows();
}

test('each type comes through exactly', async () => {
  expect(
    await rowsOf('select * from orders order by id desc;', asReader('p%40ss%2FS3CRET')),
  ).toEqual([
    ['9007199254740993', 1.234, true, '2026-03-01', '2026-03-01T09:00:00.000Z', 'a "b"'],
    ['2', null, false, null, null, null],
  ]);
  expect(await rowsOf('select n from generate_series(1, 12000) n')).toHaveLength(12_000);
});

test.each([
  ['delete from orders returning id', /read-only transaction/],
  ['commit; delete from orders', /multiple commands/],
  ['with gone as (delete from orders returning id) select * from gone', /read-only transaction/],
  ['select * from nowhere', /^PostgreSQL says: relation "nowhere" does not exist.$/],
  ['select 1 as a, 2 as a', /two columns named "a"/],
  ['select 1 / (9000 - n) from generate_series(1, 12000) n', /division by zero/],
  ['select pg_terminate_backend(pg_backend_pid())', /terminating connection|broke off/],
  [`select repeat('x', 1000000) from generate_series(1, 5000)`, /more than the limit of 100 MB/],
])('%s gives no rows and changes none', async (query, problem) => {
  expect(await rowsOf(query)).toMatch(problem);
  expect(await sql`select from orders`).toHaveLength(2);
});

test('a login that fails names no password, and none is taken from the environment', async () => {
  expect(await rowsOf('select 1', asReader('S3CRET'))).toMatch(
    /^127.0.0.1:\d+ turned down the login.$/,
  );
  expect(await rowsOf('select 1', asReader('12/S3CRET'))).toMatch(/^The address cannot be read/);
  process.env.PGPASSWORD = 'p@ss/S3CRET';
  const outcome = await rowsOf('select 1', asReader(''));
  delete process.env.PGPASSWORD;
  expect(outcome).toMatch(/turned down the login/);
});

test('a dataset follows a query', async () => {
  const { server, team } = await founded();
  await server.startRunner(LOOPBACK);
  const dataset = await team.createDataset('Orders', {});
  const source = {
    kind: 'postgres',
    url: asReader('p%40ss%2FS3CRET'),
    query: 'select sum(total) as total from orders',
  };
  const { id } = await call(team.owner, 'save_source', { dataset, source });
  const cells = async () => (await storedRows(server, dataset)).map(([, it]) => it);
  await expect.poll(cells).toEqual([{ c1: 1.234 }]);
  await sql`update orders set total = 10 where id = 2`;
  await call(team.owner, 'run_source', { dataset });
  await expect.poll(cells).toEqual([{ c1: 11.234 }]);
  expect(JSON.stringify(await rowOf(team.owner, 'sources', { id }))).not.toMatch(/S3CRET|reader/);
});
