import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterAll, expect, test, vi } from 'vitest';
import { queryValue } from '../../../src/server/database/database.ts';
import { openPglite } from '../../../src/server/database/pglite.ts';
import { Upkeep } from '../../../src/server/database/upkeep.ts';
import { scratchFolder } from '../../support/cli.ts';
import { copyTemplate } from '../../support/databases.ts';
import { ownFolder } from '../helpers.ts';

const folder = scratchFolder();
await copyTemplate(folder);
const database = await openPglite(path.join(folder, 'database'));
const upkeep = new Upkeep(database, (work) => work());
afterAll(async () => {
  await database.close();
  fs.rmSync(folder, { recursive: true });
});

test('each commit is forced onto the disk', async () => {
  await database.script('create table commits (n integer)');
  const fsync = vi.spyOn(fs, 'fsyncSync');
  for (let n = 0; n < 10; n++) await database.query('insert into commits values ($1)', [n]);
  expect(fsync.mock.calls.length).toBeGreaterThanOrEqual(10);
  fsync.mockRestore();
});

test('upkeep analyses a new table, and stops a busy one and the log from growing', async () => {
  const value = (sql: string) => queryValue<number>(database, sql);
  await database.script(
    `create table busy as select n, repeat('x', 400) as text from generate_series(1, 20000) as n`,
  );
  const size = await value(`select pg_relation_size('busy')`);
  await upkeep.round();
  expect(await value(`select reltuples from pg_class where relname = 'busy'`)).toBe(20_000);

  for (let round = 0; round < 8; round++) {
    await database.script('update busy set n = n + 1');
    await upkeep.round();
  }
  expect(await value(`select pg_relation_size('busy')`)).toBeLessThan(3 * size!);
  const sinceCheckpoint =
    'select (pg_current_wal_insert_lsn() - redo_lsn)::bigint from pg_control_checkpoint()';
  expect(await value(sinceCheckpoint)).toBeLessThan(33 * 1024 * 1024);
});

// PGlite 0.4, which Lite asks for, stops answering after about 12,500.
test('13,000 failed queries do not wedge it', async () => {
  for (let n = 0; n < 13_000; n++) await database.script('select 1 / 0').catch(() => {});
  expect(await queryValue(database, 'select 1')).toBe(1);
});

test("another PostgreSQL release's files are refused", async () => {
  const other = ownFolder();
  fs.writeFileSync(path.join(other, 'PG_VERSION'), '17\n');
  await expect(openPglite(other)).rejects.toThrow(/PostgreSQL 17 files/);
});

test('upkeep stops a table of a few large values from growing', async () => {
  const large = `(select string_agg(md5(random()::text), '') from generate_series(1, 100000))`;
  const size = () => queryValue<number>(database, `select pg_total_relation_size('large')`);
  await database.script(`create table large as select ${large} as text`);
  const first = await size();
  for (let round = 0; round < 6; round++) {
    await database.script(`update large set text = ${large}`);
    await upkeep.round();
  }
  expect(await size()).toBeLessThan(3 * first!);
});

test('a large table is vacuumed in a lull, or once it has more dead rows than live ones', async () => {
  const patient = new Upkeep(database, (work) => work(), 100_000);
  const vacuums = () =>
    queryValue(database, `select pg_stat_get_vacuum_count('wide'::regclass)::integer`);
  const rewrite = (rows: number) => database.script(`update wide set m = m + 1 where n <= ${rows}`);
  await database.script(
    'create table wide as select n, 0 as m from generate_series(1, 20000) as n',
  );
  await database.script('create index on wide (m)');
  await patient.round();

  for (let round = 0; round < 10; round++) {
    await rewrite(round === 0 ? 10_000 : 1);
    await patient.round();
  }
  expect(await vacuums()).toBe(0);
  for (let round = 0; round < 6; round++) await patient.round();
  expect(await vacuums()).toBe(1);

  for (let times = 0; times < 2; times++) await rewrite(20_000);
  await patient.round();
  expect(await vacuums()).toBe(2);
});

test('what arrives during long work goes before the next, even after a failure', async () => {
  const order: string[] = [];
  const note = (name: string) => database.query('select 1').then(() => order.push(name));
  async function arrive() {
    for (let turn = 0; turn < 3; turn++) await nextTurn();
    await note('edit');
  }
  async function first() {
    await note('first batch');
    void arrive();
    throw new Error('refused');
  }
  const outcomes = await Promise.allSettled([
    database.givingWay(first),
    database.givingWay(() => note('second batch')),
  ]);
  expect(order).toEqual(['first batch', 'edit', 'second batch']);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
});
