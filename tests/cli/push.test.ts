import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { runCli, scratchFolder, spawnCli } from '../support/cli.ts';
import { feedFor } from '../support/feed.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { call, foundTeam, type Team } from '../support/team.ts';

let server: TestServer;
let team: Team;
const folder = scratchFolder();

beforeAll(async () => {
  server = await startServer();
  team = await foundTeam(server);
});
afterAll(async () => {
  await server.stop();
  fs.rmSync(folder, { recursive: true });
});

const eventually = (read: () => unknown) => expect.poll(read, { timeout: 30_000 });

async function stock(key = ['Item']) {
  const dataset = await team.createDataset(
    'Stock',
    { Item: 'text', Count: 'number' },
    { key, rows: [['pens', 1]] },
  );
  const feed = await feedFor(server, team, dataset);
  return {
    ...feed,
    file: path.join(folder, `${dataset}.csv`),
    flags: ['--url', server.url, '--key', feed.key],
  };
}

function keepPushing(args: string[]) {
  const running = spawnCli(['push', ...args]);
  onTestFinished(() => void running.child.kill('SIGKILL'));
  return running;
}

async function publish(answer: http.RequestListener) {
  const site = http.createServer(answer).listen(0, '127.0.0.1');
  await once(site, 'listening');
  onTestFinished(() => void site.close());
  return `http://127.0.0.1:${(site.address() as AddressInfo).port}/sheet?output=csv`;
}

test('sends more than one request may hold, all or nothing', async () => {
  const feed = await stock();
  const lines = Array.from({ length: 50_001 }, (_, index) => `item ${index},${index}`).join('\n');
  fs.writeFileSync(feed.file, `Item,Count\n${lines}\nlast,lots\n`);
  const refused = await runCli(['push', feed.file, ...feed.flags, '--mode', 'replace']);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"lots" in column "Count" on line 50003'),
  });
  expect(await feed.rows()).toEqual([['pens', 1]]);

  fs.writeFileSync(feed.file, `Item,Count\n${lines}\n`);
  expect(await runCli(['push', feed.file, ...feed.flags, '--mode', 'replace'])).toEqual({
    code: 0,
    stdout: 'Stock: 50,001 added, 0 changed, 1 removed; 50,001 rows now.\n',
    stderr: '',
  });
});

test('reads standard input, with the key from the environment', async () => {
  const feed = await stock();
  const env = { TALLYWALL_KEY: feed.key };
  const send = (...flags: string[]) =>
    runCli(['push', '-', '--url', server.url, ...flags], env, '{"Item": "pens", "Shelf": "top"}');
  expect((await send()).stderr).toMatch(/no column "Shelf".*--new-columns/);
  await send('--new-columns');
  expect(await feed.rows()).toEqual([['pens', 1, 'top']]);

  const changes = [
    { id: 'c1', name: 'Article' },
    { id: 'c3', removed: true },
  ];
  await call(team.owner, 'change_columns', { dataset: feed.dataset, changes });
  expect(await send('--new-columns')).toMatchObject({
    stdout: expect.stringContaining('0 added, 0 changed'),
    stderr: expect.stringContaining('"Shelf" was deleted from the dataset'),
  });
  expect((await feed.described()).columns.map(({ name }) => name)).toEqual(['Article', 'Count']);
});

test('names what is wrong, and stores nothing', async () => {
  const feed = await stock();
  fs.writeFileSync(feed.file, 'Item,Count\n');
  const page = await publish((_, response) =>
    response.setHeader('Content-Type', 'text/html').end('<p>Sign in'),
  );
  for (const [args, message] of [
    [[feed.file, ...feed.flags, '--mode', 'mirror'], '--allow-empty'],
    [[feed.file, '--url', server.url, '--key', 'twk_wrong'], 'key is not valid'],
    [[`${feed.file}.gone`, ...feed.flags], 'Cannot read'],
    [[page, ...feed.flags], 'a web page, not data'],
    [[feed.file, ...feed.flags, '--every', 'often'], 'such as 30s'],
  ] as const) {
    expect(await runCli(['push', ...args])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    });
  }
  expect(await feed.rows()).toEqual([['pens', 1]]);
});

test('repeats a URL, retrying it, and only says "alive" while it is unchanged', async () => {
  const feed = await stock([]);
  let requests = 0;
  const url = await publish((_, response) => {
    response.statusCode = ++requests === 1 ? 503 : 200;
    response.end('Item,Count\nink,2\n');
  });
  const { printed } = keepPushing([url, ...feed.flags, '--every', '1s']);

  await eventually(() => printed.stdout).toContain('1 added');
  const { updated_at } = await feed.described();
  await eventually(async () => (await feed.described()).updated_at).not.toBe(updated_at);
  expect((await feed.described()).generation).toBe(2);
  expect(await feed.rows()).toEqual([['ink', 2]]);
});

test('watches a file through rename-over, half-written and bad saves, until its key is revoked', async () => {
  const feed = await stock();
  fs.writeFileSync(feed.file, 'Item,Count\npens,2\n');
  const { printed, ended } = keepPushing([feed.file, ...feed.flags, '--mode', 'mirror', '--watch']);
  await eventually(feed.rows).toEqual([['pens', 2]]);

  fs.writeFileSync(`${feed.file}.tmp`, 'Item,Count\npens,3\nink,4\n');
  fs.renameSync(`${feed.file}.tmp`, feed.file);
  await eventually(feed.rows).toEqual([
    ['pens', 3],
    ['ink', 4],
  ]);

  fs.writeFileSync(feed.file, 'Item,Count\npens,5\nink,4\n"tape, clear\n');
  await eventually(() => printed.stderr).toMatch(/Not sent.*quot/);
  fs.writeFileSync(feed.file, 'Item,Count\npens,5\nink,4\n"tape, clear",6\n');
  await eventually(feed.rows).toEqual([
    ['pens', 5],
    ['ink', 4],
    ['tape, clear', 6],
  ]);

  const { data } = await team.owner
    .from('feed_keys')
    .select('id')
    .eq('dataset_id', feed.dataset)
    .single();
  await call(team.owner, 'revoke_feed_key', { feed_key: data!.id });
  fs.appendFileSync(feed.file, 'glue,7\n');
  expect(await ended).toBe(1);
});
