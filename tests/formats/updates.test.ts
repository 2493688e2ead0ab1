import { expect, test } from 'vitest';
import {
  checkKey,
  LOOKS_LIKE_UPDATE,
  matchColumns,
  readTable,
  suggestKey,
} from '../../src/formats/index.ts';

test('reports duplicate and blank keys by line', async () => {
  const table = await readTable('Shop,Sku,Qty\nA,x,1\nA,y,2\n\nA,x,3\n,z,4\nA,x,5');
  expect(checkKey(table, ['Shop', 'Sku'])).toEqual({
    blanks: { count: 1, lines: [6] },
    duplicates: { count: 2, examples: [{ key: ['A', 'x'], lines: [2, 5, 7] }] },
  });
});

test.each([
  ['an id over a name', 'Name,Order ID\nAl,7\nBo,9', ['Order ID']],
  ['two columns', 'Day,Shop,Qty\n2024-01-01,A,1\n2024-01-01,B,2\n2024-01-02,A,3', ['Day', 'Shop']],
  ['no measure', 'Shop,Amount\nA,1\nA,2\nB,3', []],
  [
    'nothing that repeats late',
    `Id\n${Array.from({ length: 3000 }, (_, index) => index % 2999).join('\n')}`,
    [],
  ],
])('suggests %s as the key', async (_, text, key) => {
  expect(suggestKey(await readTable(text))).toEqual(key);
});

const columnsOf = (text) =>
  text
    .split(',')
    .map((name) => ({ name: name.replace('#', ''), type: name.includes('#') ? 'number' : 'text' }));
const pairs = (list) => list.map(({ file, dataset }) => `${dataset.name}>${file.name}`);
const orders = [
  ...columnsOf('Order,Region,#Amount,Note'),
  { name: 'Tax', type: 'number', formula: '1' },
];

test('matches reordered, renamed, new and missing columns', () => {
  const match = matchColumns(columnsOf('region,Order,#Qty,#Amount (EUR)'), orders);
  expect(pairs(match.same)).toEqual(['Order>Order', 'Region>region']);
  expect(pairs(match.renamed)).toEqual(['Amount>Amount (EUR)']);
  expect(match).toMatchObject({
    added: [{ name: 'Qty' }],
    missing: [{ name: 'Note' }],
    reordered: true,
  });
});

test('guesses a rename from its place and type, but not from one year to the next', () => {
  const match = matchColumns(columnsOf('Order,Territory,#Amount,Note'), orders);
  expect(pairs(match.renamed)).toEqual(['Region>Territory']);
  expect(match.resemblance).toBeGreaterThan(LOOKS_LIKE_UPDATE);
  expect(matchColumns(columnsOf('Land,#2024'), columnsOf('Land,#2023')).renamed).toEqual([]);
});

test('does not take an unrelated file of the same shape for an update', () => {
  expect(matchColumns(columnsOf('Species,Island,#Mass,Note'), orders).resemblance).toBeLessThan(
    LOOKS_LIKE_UPDATE,
  );
});
