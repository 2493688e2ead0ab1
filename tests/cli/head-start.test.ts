import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { headOf, HeadStart } from '../../src/cli/push/head-start.ts';
import { batchesOf, columnIdsByName } from '../../src/formats/batches.ts';
import { readFeedFile } from '../../src/formats/feed.ts';
import type { FeedTarget } from '../../src/model/feed.ts';
import { runImport } from '../../src/sync/run-import.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { feedFor } from '../support/feed.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { foundTeam, type Team } from '../support/team.ts';

const NOTE = 'x'.repeat(1000);
const ROWS = 4200;

/** Just large enough for a head start. */
function csvOf(weight: string, lastLine = '') {
  const lines = Array.from({ length: ROWS }, (_, index) => `item ${index},${weight},${NOTE}`);
  return `Item,Weight,Note\n${lines.join('\n')}\n${lastLine}`;
}

const named = (text: string) => ({ name: 'stock.csv', bytes: new TextEncoder().encode(text) });

describe('the guess', () => {
  const columns = [
    { id: 'c1', name: 'Item', type: 'text' },
    { id: 'c2', name: 'Weight', type: 'number' },
    { id: 'c3', name: 'Note', type: 'text' },
  ];
  const target = { name: 'Stock', columns, key_columns: [], former_names: [] } as FeedTarget;
  const read = (file) =>
    readFeedFile([file], target, { mode: 'append', allowNewColumns: false, read: {} });
  const batchesIn = ({ table }) => batchesOf(table, columnIdsByName(table, columns), 'append', 100);

  /** The whole file is read only once that many batches have gone. */
  async function send(text: string, readAfter: number) {
    const file = named(text);
    let finishReading;
    const reading = new Promise((resolve) => (finishReading = resolve)).then(() => read(file));
    const start = new HeadStart(await read(headOf([file], {})), reading, batchesIn);
    const sent: string[] = [];
    const failure = await (async () => {
      for await (const { rows } of start.batches(columns)) {
        if (sent.push(rows) < readAfter) continue;
        finishReading();
        await reading.catch(() => {});
      }
    })().catch((error) => error);
    return { start, sent, failure };
  }

  test.each([1, 3, 5])('sends what the whole would, if that is read after %i', async (count) => {
    const text = csvOf('2.5');
    const { start, sent, failure } = await send(text, count);
    expect(failure).toBeUndefined();
    expect(sent).toEqual(Array.from(batchesIn(await read(named(text))), ({ rows }) => rows));
    expect(await start.wasRight()).toBe(true);
  });

  test('is given up when the last line shows that the commas are decimal', async () => {
    const { start, sent, failure } = await send(csvOf('"1,250"', 'last,"2,5",\n'), 2);
    expect(sent).toHaveLength(2);
    expect(sent[0]).toContain('"c2":1250,');
    expect(failure).toBeInstanceOf(Error);
    expect(await start.wasRight()).toBe(false);
  });

  test.each([
    ['stands after a long wait for another import', 60_000, 0, true],
    ['is given up if reading outlasts the lease', 0, 60_000, false],
  ])('%s', async (_, waitedMs, readMs, isRight) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    const file = named(csvOf('1'));
    let finishReading;
    const reading = new Promise((resolve) => (finishReading = resolve)).then(() => read(file));
    const start = new HeadStart(await read(headOf([file], {})), reading, batchesIn);
    vi.advanceTimersByTime(waitedMs);
    await start.batches(columns).next();
    vi.advanceTimersByTime(readMs);
    finishReading();
    expect(await start.wasRight()).toBe(isRight);
  });

  test('is not made for a small file, several files or JSON', () => {
    const large = named(csvOf('1'));
    expect(headOf([large], {})?.bytes.at(-1)).toBe(10);
    expect(headOf([named('Item\npens\n')], {})).toBeUndefined();
    expect(headOf([large, large], {})).toBeUndefined();
    expect(headOf([named(`{"Note": "${NOTE}"}\n`.repeat(ROWS))], {})).toBeUndefined();
  });
});

describe('push', () => {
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

  async function push(text: string, ...flags: string[]) {
    const dataset = await team.createDataset(
      'Stock',
      { Item: 'text', Weight: 'number', Note: 'text' },
      { key: ['Item'], rows: [['pens', 1, 'old']] },
    );
    const feed = await feedFor(server, team, dataset);
    const file = path.join(folder, `${dataset}.csv`);
    fs.writeFileSync(file, text);
    const args = ['push', file, '--url', server.url, '--key', feed.key, '--mode', 'mirror'];
    const outcome = await runCli([...args, ...flags]);
    const { data } = await team.owner
      .from('imports')
      .select('status')
      .match({ dataset_id: dataset, is_from_feed: true })
      .order('started_at');
    return { ...outcome, rows: await feed.rows(), imports: data.map(({ status }) => status) };
  }

  test('makes one import of a file whose head tells the truth', async () => {
    const { stdout, rows, imports } = await push(csvOf('2.5'));
    expect(stdout).toBe('Stock: 4,200 added, 0 changed, 1 removed; 4,200 rows now.\n');
    expect(rows.at(-1)).toEqual(['item 4199', 2.5, NOTE]);
    expect(imports).toEqual(['committed']);
  });

  test('starts again when the last line brings a column', async () => {
    const { code, rows, imports } = await push(csvOf('2.5', 'last,1,new,more\n'), '--new-columns');
    expect(code).toBe(0);
    expect(rows).toHaveLength(ROWS + 1);
    expect(rows.at(-1)).toEqual(['last', 1, 'new', 'more']);
    expect(imports).toEqual(['cancelled', 'committed']);
  });

  test.each([
    ['last,heavy,\n', '"heavy" in column "Weight" on line 4202'],
    ['item 7,1,\n', 'The key "item 7" (Item) is in row 8 (line 9) and row 4201 (line 4202).'],
  ])('stores nothing of a file that ends in %j, and names the line', async (last, message) => {
    const { code, stderr, rows, imports } = await push(csvOf('2.5', last));
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(message) });
    expect(rows).toEqual([['pens', 1, 'old']]);
    expect(imports).toEqual(['cancelled']);
  });
});

test('an import that is given up is cancelled after the batches that are on their way', async () => {
  const calls: string[] = [];
  const steps = {
    begin: async () => ({ status: 'running', columns: [] }),
    async writeBatch() {
      await setImmediate();
      calls.push('batch');
      return { status: 'written' };
    },
    cancel: async () => calls.push('cancel'),
  };
  function* batches() {
    yield { rows: '{}', progress: 0 };
    throw new Error('Misread');
  }
  await expect(runImport(steps, { batches })).rejects.toThrow('Misread');
  expect(calls).toEqual(['batch', 'cancel']);
});
