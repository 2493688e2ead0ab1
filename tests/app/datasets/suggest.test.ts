import { expect, test } from 'vitest';
import { suggestLookupKey } from '../../../src/app/datasets/matching/suggest.ts';
import { datasetOf } from '../../support/widgets.ts';

const sample = (columns, rows, key = []) => ({ ...datasetOf(Object.entries(columns), rows), key });

const deals = sample({ Units: 'number', Owner: 'text', Month: 'date', Region: 'text' }, [
  [1, 'ana ', '2026-01-01', 'North'],
  [2, 'Bo', '2026-02-01', 'North'],
]);

test('columns are paired by their values, whatever their names and spellings', () => {
  const people = sample({ Region: 'text', Level: 'number', Name: 'text' }, [
    ['North', 1, 'Ana'],
    ['North', 2, 'BO'],
  ]);
  expect(suggestLookupKey(deals, people)).toEqual([['c2', 'c3']]);
});

test('a key spans as many columns as tell the rows apart', () => {
  const quotas = sample({ Rep: 'text', Month: 'date' }, [
    ['Ana', '2026-01-01'],
    ['Ana', '2026-02-01'],
    ['Bo', '2026-02-01'],
  ]);
  expect(suggestLookupKey(deals, quotas)).toEqual([
    ['c3', 'c2'],
    ['c2', 'c1'],
  ]);
});

test('nothing is suggested for datasets with nothing in common', () => {
  expect(suggestLookupKey(deals, sample({ City: 'text' }, [['Oslo']]))).toEqual([]);
});
