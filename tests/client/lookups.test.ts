import { afterAll, expect, test } from 'vitest';
import { is, watchBoard } from '../support/sales.ts';
import { startServer } from '../support/server.ts';
import { call, foundTeam, importRows } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);

const addColumns = (dataset, ...changes) =>
  call(team.owner, 'change_columns', { dataset, changes });
const edit = (dataset, args) => call(team.owner, 'edit_records', { dataset, ...args });

/** Orders come to 2 × 10 + 3 × 1.5. One has no product. */
async function openShop() {
  const products = await team.createDataset(
    'Products',
    { Code: 'text', Price: 'number', Kind: 'text' },
    {
      rows: [
        ['A1', 10, 'Tent'],
        ['B2', 1.5, 'Peg'],
      ],
    },
  );
  const orders = await team.createDataset(
    'Orders',
    { SKU: 'text', Units: 'number' },
    {
      rows: [
        ['a1 ', 2],
        ['B2', 3],
        ['Z9', 7],
      ],
    },
  );
  await addColumns(products, { id: 'c2', format: { style: 'currency', currency: '€' } });
  await addColumns(
    orders,
    {
      name: 'Unit price',
      type: 'number',
      lookup: { dataset: products, column: 'c2', on: [['c1', 'c1']] },
    },
    { name: 'Total', type: 'number', formula: '[c2] * [c3]' },
  );
  const board = await watchBoard(team, {
    revenue: ['number', orders, { measure: { op: 'sum', column: 'c4' } }],
    units: ['number', orders, { measure: { op: 'sum', column: 'c2' } }],
    products: ['number', products, {}],
  });
  const figures = () => ['revenue', 'units', 'products'].map((it) => board.main(it)?.totals[0]);
  await expect.poll(figures).toEqual([24.5, 12, 2]);
  return { ...board, orders, products, figures };
}

test('a lookup follows both datasets, and shows nothing of half a pair', async () => {
  const { orders, products, figures, state, history } = await openShop();
  expect(new Set(history.revenue.map((it) => it.results?.main.totals[0] ?? it.status))).toEqual(
    new Set(['loading', 24.5]),
  );
  expect(state('revenue').columns[3].format).toMatchObject({ currency: '€' });
  expect([state('revenue').datasets, state('units').datasets]).toEqual([
    [orders, products],
    [orders],
  ]);

  await edit(products, {
    rows: [
      { id: 1, c2: 20 },
      { c1: 'z9', c2: 100 },
    ],
  });
  await expect.poll(figures).toEqual([744.5, 12, 3]);
  await edit(orders, { rows: [{ id: 3, c1: 'B2' }] });
  await expect.poll(figures).toEqual([55, 12, 3]);

  const many = Array.from({ length: 5001 }, (_, index) => [`B${index}`, 2, 'Peg']);
  await importRows(team.owner, products, 'replace', many);
  await expect.poll(figures).toEqual([20, 12, 5001]);
});

test('a board’s filter reaches other datasets through a lookup, either way', async () => {
  const { orders, products, figures, state, filterBy } = await openShop();
  filterBy(products, is('c3', 'Tent'));
  await expect.poll(figures).toEqual([20, 2, 1]);
  expect(state('units').isPartlyFiltered).toBe(false);
  await edit(products, { rows: [{ id: 2, c3: 'Tent' }] });
  await expect.poll(figures).toEqual([24.5, 5, 2]);

  filterBy(orders, is('c1', 'a1 '));
  await expect.poll(figures).toEqual([20, 2, 1]);
  filterBy(orders, { column: 'c3', op: 'lt', value: 5 });
  await expect.poll(figures).toEqual([4.5, 3, 1]);
});

test('several matches are blank and flagged, and a broken source is named rather than shown as zero', async () => {
  const { orders, products, figures, state } = await openShop();
  await edit(products, { rows: [{ c1: 'b2', c2: 99 }] });
  await expect.poll(figures).toEqual([20, 12, 3]);
  expect(state('revenue').doubt).toMatchObject({
    detail: '“Unit price” is blank in 1 row, for having several matches in “Products”.',
    remedy: { dataset: orders, lookup: 'c3' },
  });
  expect(state('units').doubt).toBeUndefined();

  await addColumns(products, { id: 'c2', removed: true });
  await expect
    .poll(() => state('revenue').problem?.message)
    .toContain('that it brings was deleted');
  await call(team.owner, 'delete_dataset', { dataset: products });
  await expect.poll(() => state('revenue').problem?.message).toContain('dataset has been deleted');
  expect(figures()[1]).toBe(12);
});
