import { describe, expect, test } from 'vitest';
import { configForDataset, configForKind } from '../../../src/app/boards/editing/retarget.ts';
import { narrowingFor } from '../../../src/client/boards/narrowing.ts';
import type { Column } from '../../../src/model/column.ts';
import type { Filter } from '../../../src/model/filter.ts';

const columnsOf = (types: object) =>
  Object.entries(types).map(([name, type], index): Column => ({ id: `c${index + 1}`, name, type }));
const orders = columnsOf({ Region: 'text', Total: 'number', Code: 'text' });
const returns = columnsOf({ Total: 'number', region: 'text', Code: 'number' });
const is = (column: string, value: string): Filter => ({ column, op: 'is', value });

describe("a board's filter", () => {
  const narrow = (filter: Filter, columns: Column[]) =>
    narrowingFor([{ dataset: 'orders', filter }], columns, () => orders);

  test('reaches another dataset by the names and types of its columns', () => {
    expect(narrow({ all: [is('c1', 'North'), is('c3', 'X')] }, returns)).toEqual({
      filter: { all: [is('c2', 'North')] },
      isPartial: true,
    });
  });

  test('does not carry over half of an "or", which would leave rows out', () => {
    expect(narrow({ any: [is('c1', 'North'), is('c3', 'X')] }, returns).filter).toEqual({
      all: [],
    });
  });

  test('says so when its column was removed', () => {
    expect(narrow(is('c9', 'X'), orders)).toEqual({ filter: { all: [] }, isPartial: true });
  });
});

describe("a widget's settings", () => {
  const measure = { op: 'sum', column: 'c2' };
  const bar = (config: object) => ({
    kind: 'bar' as const,
    title: '',
    dataset_id: 'orders',
    file_id: null,
    config: { measures: [measure], groupBy: 'c1', ...config },
  });

  test('follow their columns to another dataset, leaving values as they are', () => {
    const widget = bar({ filter: is('c1', 'c1'), top: 3 });
    expect(configForDataset(widget, orders, { columns: returns, sample: [] })).toEqual({
      measures: [{ op: 'sum', column: 'c1' }],
      groupBy: 'c2',
      filter: is('c2', 'c1'),
    });
  });

  test('start afresh rather than point at unrelated columns', () => {
    const widget = bar({ filter: is('c3', 'X') });
    expect(configForDataset(widget, orders, { columns: returns, sample: [] }).filter).toBeNull();
  });

  test('keep their measure as another kind', () => {
    expect(configForKind(bar({}), 'number', { columns: orders, sample: [] })).toMatchObject({
      measure,
    });
  });
});
