import { expect, test } from 'vitest';
import {
  datasetNameFor,
  lastingOptions,
  likeliestDataset,
  matchToDataset,
  withTarget,
} from '../../../src/app/imports/choices.ts';
import { readTable } from '../../../src/formats/read.ts';
import type { Dataset } from '../../../src/model/dataset.ts';

function datasetOf(id: string, names: string[], more: object[] = []) {
  const columns = names.map((name, index) => ({ id: `c${index + 1}`, name, type: 'text' }));
  return { id, columns: [...columns, ...more], key_columns: [] } as unknown as Dataset;
}

const fileOf = (header: string, options = {}) =>
  readTable(`${header}\n${header.replaceAll(/[^,]+/g, 'x')}`, { headerRow: 1, ...options });

async function namesAfter(header: string, options: object) {
  return (await fileOf(header, options)).columns.map(({ name }) => name);
}

test('a file is offered to the dataset that it resembles, or to one nearby', async () => {
  const datasets = [
    datasetOf('people', ['Name', 'Team']),
    datasetOf('stock', ['Sku', 'Bin', 'Lot']),
  ];
  const offer = async (header: string, nearby: string[] = []) =>
    likeliestDataset((await fileOf(header)).columns, datasets, [], nearby)?.id;

  expect(await offer('lot,sku,bin')).toBe('stock');
  expect(await offer('Price,Weight,Sku')).toBeUndefined();
  expect(await offer('Price,Weight,Sku', ['stock'])).toBe('stock');
  expect(await offer('City,Rain,Wind,Sun', ['stock'])).toBeUndefined();
});

test('a column goes where it went last time, under whatever name that has now', async () => {
  const dataset = datasetOf('sales', ['Turnover', 'Shop']);
  const settings = { options: {}, matches: [{ source: 'amt', column: 'c1' }] };
  const { options } = matchToDataset({}, (await fileOf('Shop,amt')).columns, dataset, settings);

  expect(await namesAfter('Shop,amt', options)).toEqual(['Shop', 'Turnover']);
});

test('a column follows its rename, and stays out once deleted, until it is made again', async () => {
  const former_names = [
    { id: 'c2', name: 'Ship' },
    { id: 'c3', name: 'Fax' },
  ];
  const dataset = { ...datasetOf('sales', ['Shop', 'Postage']), former_names };
  const matched = matchToDataset({}, (await fileOf('Shop,Ship,Fax')).columns, dataset);

  expect(await namesAfter('Shop,Ship,Fax', matched.options)).toEqual(['Shop', 'Postage']);
  expect(matched.deleted).toEqual(['Fax']);
  expect(await namesAfter('Shop,Ship,Fax', lastingOptions(matched))).toContain('Fax');
});

test('an export’s computed column is left out on its way back', async () => {
  const computed = { id: 'c9', name: 'Twice', type: 'text', formula: '1' };
  const dataset = datasetOf('sales', ['Shop'], [computed]);
  const { options } = matchToDataset({}, (await fileOf('Shop,Twice')).columns, dataset);
  expect(await namesAfter('Shop,Twice', options)).toEqual(['Shop']);
});

test('taking a dataset’s column from another makes that one new', async () => {
  const dataset = datasetOf('sales', ['Shop']);
  const match = { source: 'Branch', target: dataset.columns[0] };
  const options = withTarget({}, (await fileOf('Shop,Branch')).columns, dataset, match);
  expect(await namesAfter('Shop,Branch', options)).toEqual(['Shop (new)', 'Shop']);
});

test.each([
  ['q3_sales-report.csv', 'Q3 sales report'],
  ['orders 2026-03-09.xlsx', 'Orders 2026-03-09'],
  ['売上.json', '売上'],
  ['.csv', 'Data'],
])('%s names its dataset %s', (file, name) => {
  expect(datasetNameFor(file)).toBe(name);
});
