import { afterAll, expect, test } from 'vitest';
import { feedFor } from '../support/feed.ts';
import { startServer } from '../support/server.ts';
import { stockroom } from '../support/stock.ts';
import { call, maintain } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const { team, stock, staged } = await stockroom(server);

const ROWS = 5001;
const large = (count: number, first = 'pens') =>
  Array.from({ length: ROWS }, (_, row) => ({ Item: row ? `k${row}` : first, Count: count }));

async function stockFeed() {
  const feed = await feedFor(server, team, await stock());
  const imports = async () => {
    const made = { dataset_id: feed.dataset, is_from_feed: true, status: 'committed' };
    return (await team.owner.from('imports').select().match(made)).data!.length;
  };
  return { ...feed, imports };
}

test('a large merge goes in steps, spares the columns that it does not name, and applies once', async () => {
  const feed = await stockFeed();
  const counts = { added: ROWS - 1, changed: 1, removed: 0, rows: ROWS + 2 };
  const post = async (count: number) =>
    (await feed.post(large(count), '', { 'Idempotency-Key': 'a' })).body;
  expect([await post(7), await post(8)]).toEqual([counts, counts]);
  const rows = await feed.rows();
  expect([rows[0], rows.at(-1), await feed.imports()]).toEqual([
    ['pens', 7, 'blue'],
    ['k5000', 7],
    1,
  ]);
});

test('a large append that is sent twice at once under one key is stored once', async () => {
  const feed = await feedFor(server, team, await stock([]));
  const post = () => feed.post(large(1), '', { 'Idempotency-Key': 'a' });
  const answers = await Promise.all([post(), post()]);
  expect(answers.map(({ body }) => body.rows)).toEqual([ROWS + 3, ROWS + 3]);
  expect(await feed.rows()).toHaveLength(ROWS + 3);
});

test('it does not wait for another import', async () => {
  const feed = await stockFeed();
  const running = await staged(feed.dataset, 'merge', [['ink', 9]]);
  expect((await feed.post(large(7))).body).toMatchObject({ added: ROWS - 1, changed: 1 });
  while ((await running.finish(1)).status !== 'committed');
  expect((await feed.rows()).slice(0, 2)).toEqual([
    ['pens', 7, 'blue'],
    ['ink', 9],
  ]);
});

test('it is refused in the words of a small one, and stores nothing', async () => {
  const feed = await stockFeed();
  const small = await feed.post(large(1).slice(0, 2), 'mode=append');
  const { status, body } = await feed.post(large(1), 'mode=append');
  expect([status, body]).toEqual([422, small.body]);
  expect(await feed.rows()).toHaveLength(3);
  expect((await feed.post(large(1, 'tape'), 'mode=append')).body.added).toBe(ROWS);
});

test('it removes the rows beyond a limit in the same change', async () => {
  const feed = await stockFeed();
  await call(team.owner, 'set_retention', { dataset: feed.dataset, keep_rows: 100 });
  await maintain(server);
  expect((await feed.post(large(1))).body.rows).toBe(100);
});
