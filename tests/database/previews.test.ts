// What applies is what was shown, or it is refused.
import { afterAll, expect, test } from 'vitest';
import { feedFor } from '../support/feed.ts';
import { startServer } from '../support/server.ts';
import { stockroom } from '../support/stock.ts';

const server = await startServer();
afterAll(() => server.stop());
const { team, stock, load, edit, described, contents, staged, changeColumns } =
  await stockroom(server);

const FILE = [
  ['pens', 10],
  ['ink', 2],
  ['tape', 4],
];
const OUTDATED = { status: 412, message: expect.stringContaining('"Stock" has changed') };

/** The stock, as it was when a mirror of FILE was previewed. */
async function previewed(key?: string[]) {
  const dataset = await stock(key);
  await edit(dataset, { rows: [{ id: 1, c2: 5 }] });
  const { updated_at, generation, columns, key_columns } = await described(dataset);
  const counts = { added: 1, changed: 1, removed: 1 };
  const shown = { updated_at, generation, columns, key_columns, last_id: 3, counts };
  return { dataset, plan: { shown, key_columns: ['Item'] } };
}

const typing = (cells) => (dataset) => edit(dataset, { rows: [cells] });
const feeding = (row) => async (dataset) => (await feedFor(server, team, dataset)).post(row);

test.each([
  ['retypes a cell that was shown as overwritten', typing({ id: 1, c2: 6 })],
  ['types over a row that was shown as the same', typing({ id: 2, c2: 6 })],
  ['types in a row that was shown as removed', typing({ id: 3, c3: 'keep' })],
  ['deletes a row that the file has', (dataset) => edit(dataset, { remove: [2] })],
  ['feeds a row that was shown as the same', feeding({ Item: 'ink', Count: 6 })],
  ['imports a row that the file lacks', (dataset) => load(dataset, 'merge', [['glue']])],
  ['imports a row that was shown as changed', (dataset) => load(dataset, 'merge', [['pens', 6]])],
  ['renames a column', (dataset) => changeColumns(dataset, { id: 'c2', name: 'Price' })],
])('an import is refused if someone %s', async (_, meanwhile) => {
  const { dataset, plan } = await previewed();
  await meanwhile(dataset);
  const before = await contents(dataset);
  await expect(load(dataset, 'mirror', FILE, plan)).rejects.toMatchObject(OUTDATED);
  expect(await contents(dataset)).toEqual(before);
});

test.each([[['Item']], [[]]])('rows added since the preview stay (key %j)', async (key) => {
  const { dataset, plan } = await previewed(key);
  await edit(dataset, { rows: [{ c1: 'glue' }, { c1: 'tape', c2: 9 }] });
  expect(await load(dataset, 'mirror', FILE, plan)).toMatchObject({ removed: 1, rows: 4 });
  expect(await contents(dataset)).toEqual([
    [1, 'pens', 10, 'blue'],
    [2, 'ink', 2],
    [4, 'glue'],
    [5, 'tape', 9],
  ]);
  await expect(edit(dataset, { rows: [{ c1: 'glue' }] })).rejects.toThrow('already has the key');
});

test.each([
  ['a cell that the file leaves alone', typing({ id: 2, c3: 'black' })],
  ['a feed’s write to a row that was shown as changed', feeding({ Item: 'pens', Count: 6 })],
  ['a feed that is only alive', feeding([])],
])('%s holds nothing back', async (_, meanwhile) => {
  const { dataset, plan } = await previewed();
  await meanwhile(dataset);
  expect(await load(dataset, 'mirror', FILE, plan)).toMatchObject(plan.shown.counts);
});

test('what is typed while it runs goes on top, unless its row is to go', async () => {
  const { dataset, plan } = await previewed();
  const steps = await staged(dataset, 'mirror', FILE.slice(1), plan);
  await edit(dataset, { rows: [{ id: 1, c2: 6 }] });
  await steps.writeBatch(1, '[{"c1":"pens","c2":10}]');
  await steps.finish(2);
  expect((await contents(dataset))[0]).toEqual([1, 'pens', 6, 'blue']);

  const other = await previewed();
  const refused = await staged(other.dataset, 'mirror', FILE, other.plan);
  await edit(other.dataset, { rows: [{ id: 3, c3: 'keep' }] });
  await expect(refused.finish(1)).rejects.toMatchObject(OUTDATED);
});
