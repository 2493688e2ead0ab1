import { afterAll, beforeAll, expect, test } from 'vitest';
import { newId } from '../../src/model/id.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { call, foundTeam, storedRows, type Team } from '../support/team.ts';

let server: TestServer;
let team: Team;

beforeAll(async () => {
  server = await startServer();
  team = await foundTeam(server);
});
afterAll(() => server.stop());

const EVERY_TYPE = {
  Text: 'text',
  Number: 'number',
  Flag: 'boolean',
  Day: 'date',
  Time: 'datetime',
};
const edit = (dataset: string, args: object) =>
  call(team.owner, 'edit_records', { dataset, ...args });
const changeColumns = (dataset: string, ...changes: object[]) =>
  call(team.owner, 'change_columns', { dataset, changes });
const stock = () =>
  team.createDataset(
    'Stock',
    { Item: 'text', Count: 'number' },
    {
      key: ['Item'],
      rows: [
        ['pens', 1],
        ['ink', 2],
      ],
    },
  );

test('a dataset is listed with its count, sequence number and topic', async () => {
  const dataset = await stock();
  const { data } = await team.owner
    .from('datasets')
    .select('name, row_count, seq, topic')
    .eq('id', dataset);
  expect(data).toEqual([
    { name: 'Stock', row_count: 2, seq: 1, topic: expect.stringMatching(/^stream:/) },
  ]);

  const { data: records } = await team.owner
    .from('records')
    .select('id, by_name')
    .eq('dataset_id', dataset)
    .order('id');
  expect(records![0]).toEqual({ id: 1, by_name: { Item: 'pens', Count: 1 } });
});

test('values of every type come back exactly', async () => {
  const dataset = await team.createDataset('All', EVERY_TYPE);
  const rows = [
    { c1: `'); drop table x; -- "東京" \\ \n🙂`, c2: 0.1 + 0.2, c3: false, c4: '2000-02-29' },
    { c2: -Number.MAX_VALUE, c5: '2024-12-31T23:59:59.999Z' },
    { c2: 5e-324 },
  ];
  await edit(dataset, { rows });
  const page = await call(team.owner, 'read_records', { dataset });
  expect(page.rows).toEqual(rows.map((cells, index) => [index + 1, cells]));
});

test.each([
  [{ c1: 5 }, '"Text" holds text values, and 5 is not one.'],
  [{ c1: ['a'] }, '"Text" holds text values'],
  [{ c2: 'lots' }, '"Number" holds number values, and "lots" is not one.'],
  [{ c2: [] }, '"Number" holds number values'],
  [{ c3: 'true' }, '"Flag" holds boolean values'],
  [{ c4: '2023-02-29' }, '"Day" holds date values'],
  [{ c4: '1900-02-29' }, '"Day" holds date values'],
  [{ c4: '2024-04-31' }, '"Day" holds date values'],
  [{ c4: '2024-04-30\n' }, '"Day" holds date values'],
  [{ c5: '2024-01-01T24:00:00.000Z' }, '"Time" holds datetime values'],
  [{ c1: 'x'.repeat(100_001) }, 'at most 100,000 characters'],
  [{ c9: 1 }, 'has been deleted, or is computed'],
  [{ id: 99, c2: 1 }, 'does not exist'],
])('a misfit refuses the whole edit (%#)', async (cells, message) => {
  const dataset = await team.createDataset('All', EVERY_TYPE);
  await expect(edit(dataset, { rows: [{ c2: 1 }, cells] })).rejects.toThrow(message);
  expect(await storedRows(server, dataset)).toEqual([]);
});

test('a patch leaves other cells alone, and null clears one', async () => {
  const dataset = await stock();
  const answer = await edit(dataset, { rows: [{ id: 1, c2: null }, { id: 2, c2: 2 }, { c2: 3 }] });
  expect(answer).toEqual({ seq: 2, ids: [3], added: 1, changed: 1, removed: 0, rows: 3 });
  expect(await storedRows(server, dataset)).toEqual([
    [1, { c1: 'pens' }],
    [2, { c1: 'ink', c2: 2 }],
    [3, { c2: 3 }],
  ]);
});

test('a repeated mutation answers as it first did and writes nothing', async () => {
  const dataset = await stock();
  const args = { rows: [{ c1: 'clips' }], mutation: newId() };
  const answers = await Promise.all([
    edit(dataset, args),
    edit(dataset, args),
    edit(dataset, args),
  ]);
  expect(new Set(answers.map((answer) => JSON.stringify(answer))).size).toBe(1);
  expect(await storedRows(server, dataset)).toHaveLength(3);
});

test('keys stay unique, though two rows may swap theirs', async () => {
  const dataset = await stock();
  await expect(edit(dataset, { rows: [{ id: 1, c1: 'ink' }] })).rejects.toThrow(
    'Another row already has the key ink (Item).',
  );
  await expect(edit(dataset, { rows: [{ c1: 'new' }, { c1: 'new' }] })).rejects.toThrow(
    'already has the key new',
  );
  await edit(dataset, {
    rows: [
      { id: 1, c1: 'ink' },
      { id: 2, c1: 'pens' },
    ],
  });
  expect((await storedRows(server, dataset)).map(([, cells]) => cells.c1)).toEqual(['ink', 'pens']);
});

test('editing a row again and again keeps one version of it', async () => {
  const dataset = await stock();
  for (let count = 0; count < 5; count++) await edit(dataset, { rows: [{ id: 1, c2: count }] });
  expect(
    await server.sql('select from private.record_versions where dataset_id = $1', [dataset]),
  ).toHaveLength(2);
});

test('columns keep their ids through a rename, and a removed id is not reused', async () => {
  const dataset = await stock();
  await changeColumns(dataset, { id: 'c1', name: 'Product' }, { id: 'c2', removed: true });
  const { columns } = await changeColumns(dataset, { name: 'Count', type: 'text' });
  expect(columns).toEqual([
    { id: 'c1', name: 'Product', type: 'text' },
    { id: 'c3', name: 'Count', type: 'text' },
  ]);
});

test.each([
  [{ id: 'c2', name: 'Item' }, 'There is already a column named "Item".'],
  [{ id: 'c2', name: ' ' }, 'Every column needs a name.'],
  [{ id: 'c2', type: 'text' }, 'another type'],
  [{ id: 'c1', removed: true }, 'part of the key'],
  [{ id: 'c7', name: 'Gone' }, 'has been deleted'],
  [{ name: 'Odd', type: 'money' }, 'must be text, number, boolean, date or datetime'],
])('a bad column change is refused (%j)', async (change, message) => {
  await expect(changeColumns(await stock(), change)).rejects.toThrow(message);
});

test('limits on columns and rows are named', async () => {
  const tooMany = Object.fromEntries(
    Array.from({ length: 501 }, (_, index) => [`n${index}`, 'text']),
  );
  await expect(team.createDataset('Wide', tooMany)).rejects.toThrow('at most 500 columns');

  const dataset = await stock();
  await server.sql('update private.datasets set row_count = 2000000 where id = $1', [dataset]);
  await expect(edit(dataset, { rows: [{ c1: 'one more' }] })).rejects.toThrow(
    'at most 2,000,000 rows',
  );
});

test('a page of very wide rows stays bounded', async () => {
  const rows = Array.from({ length: 100 }, () => ['x'.repeat(100_000)]);
  const dataset = await team.createDataset('Essays', { Text: 'text' }, { rows });
  const page = await call(team.owner, 'read_records', { dataset });
  expect(JSON.stringify(page).length).toBeLessThan(5_000_000);
  expect(page.next).toBe(page.rows.length);
});
