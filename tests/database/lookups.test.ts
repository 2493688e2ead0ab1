import { afterAll, expect, test } from 'vitest';
import { startServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);

const create = (name) => team.createDataset(name, { Code: 'text', Price: 'number' });
const change = (dataset, ...changes) => call(team.owner, 'change_columns', { dataset, changes });
const from = (dataset, more = {}) => ({
  name: 'Their price',
  type: 'number',
  lookup: { dataset, column: 'c2', on: [['c1', 'c1']], ...more },
});

test('a lookup is a column that takes no cells', async () => {
  const [orders, products] = [await create('Orders'), await create('Products')];
  const { columns } = await change(orders, from(products));
  expect(columns.at(-1)).toEqual({ id: 'c3', ...from(products) });
  await expect(
    call(team.owner, 'edit_records', { dataset: orders, rows: [{ c3: 1 }] }),
  ).rejects.toThrow('is computed');
});

test('a lookup that cannot work is refused with its cause', async () => {
  const [orders, products] = [await create('Orders'), await create('Products')];
  const { id: workspace } = await call(team.owner, 'create_workspace', { name: 'Elsewhere' });
  const columns = [
    { name: 'Code', type: 'text' },
    { name: 'Price', type: 'number' },
  ];
  const foreign = await call(team.owner, 'create_dataset', { workspace, name: 'Secret', columns });

  for (const [column, message] of [
    [from(foreign), 'not in this workspace'],
    [from('nonsense'), 'not in this workspace'],
    [from(orders), 'cycle'],
    [from(products, { column: 'c9' }), 'has no column "c9"'],
    [from(products, { on: [] }), 'one to eight pairs'],
    [from(products, { on: [['c1', 'c2']] }), 'their types differ'],
    [{ ...from(products), type: 'text' }, 'must be number'],
    [{ ...from(products), formula: '1' }, 'both a formula and a lookup'],
  ]) {
    await expect(change(orders, column)).rejects.toThrow(message);
  }
});

test('a cycle is refused, through other datasets or through a formula', async () => {
  const [a, b, c] = [await create('A'), await create('B'), await create('C')];
  await change(a, from(b));
  await change(b, from(c));
  await expect(change(c, from(a))).rejects.toThrow('"A" already takes values from this dataset');

  await change(a, { name: 'Label', type: 'text', formula: 'TEXT([c3])' });
  const byItself = { id: 'c3', lookup: from(b, { on: [['c4', 'c1']] }).lookup };
  await expect(change(a, byItself)).rejects.toThrow('computed from it');
});

test('a lookup whose source has gone holds up no other change', async () => {
  const [orders, products] = [await create('Orders'), await create('Products')];
  await change(orders, from(products));
  await call(team.owner, 'delete_dataset', { dataset: products });
  const { columns } = await change(
    orders,
    { id: 'c3', name: 'Old price' },
    { name: 'Note', type: 'text' },
  );
  expect(columns.map(({ name }) => name)).toEqual(['Code', 'Price', 'Old price', 'Note']);
});
