import { describe, expect, test } from 'vitest';
import {
  configForDataset,
  configForKind,
  isUnrelated,
  replacementsFor,
} from '../../../src/app/boards/editing/retarget.ts';
import { narrowingFor } from '../../../src/client/boards/narrowing.ts';
import { readWidget } from '../../../src/widgets/read-widget.ts';
import type { Column } from '../../../src/model/column.ts';
import type { Filter } from '../../../src/model/filter.ts';

const columnsOf = (types: object) =>
  Object.entries(types).map(([name, type], index): Column => ({ id: `c${index + 1}`, name, type }));
const orders = columnsOf({ Region: 'text', Total: 'number', Code: 'text' });
const returns = columnsOf({ Total: 'number', region: 'text', Code: 'number' });
const is = (column: string, value: string): Filter => ({ column, op: 'is', value });

describe("a board's filter", () => {
  const narrow = (filter: Filter, columns: Column[]) =>
    narrowingFor([{ dataset: 'orders', filter }], columns === orders ? 'orders' : 'other', (id) =>
      id === 'orders' ? orders : columns,
    );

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
    expect(configForDataset(widget, orders, returns)).toEqual({
      measures: [{ op: 'sum', column: 'c1' }],
      groupBy: 'c2',
      filter: is('c2', 'c1'),
      lostColumns: null,
    });
  });

  const problemIn = (columns, widget, oldColumns) => {
    const config = { ...widget.config, ...configForDataset(widget, oldColumns, columns) };
    return readWidget({ ...widget, config }, columns).problem;
  };

  test('ask for a column that has no counterpart, among those of its type', () => {
    const { message, lost } = problemIn(returns, bar({ filter: is('c3', 'X') }), orders);
    expect(message).toBe('This dataset has no column like “Code”.');
    expect(replacementsFor(lost, returns).map(({ name }) => name)).toEqual(['region']);
  });

  test('never point at unrelated columns, even where the old ones are not known', () => {
    expect(problemIn(returns, bar({}), undefined).message).toBe(
      'Choose this widget’s columns again.',
    );
  });

  test('ask for the dates that their range applied to', () => {
    const dated = [...orders, { id: 'c4', name: 'Day', type: 'date' }];
    const widget = bar({ range: { kind: 'this', unit: 'month' } });
    expect(
      problemIn([...returns, { id: 'c4', name: 'Sent', type: 'date' }], widget, dated).lost.name,
    ).toBe('Day');
  });

  test('have no question left only in a dataset with none of their columns', () => {
    expect(isUnrelated(bar({}), orders, columnsOf({ Total: 'number' }))).toBe(false);
    expect(isUnrelated(bar({}), orders, columnsOf({ Name: 'text' }))).toBe(true);
  });

  test('take their colour rules along', () => {
    const table = {
      ...bar({ highlights: [{ field: 'sum:c2' }, { field: 'count' }] }),
      kind: 'table',
    };
    expect(configForDataset(table, orders, returns).highlights).toEqual([
      { field: 'sum:c1' },
      { field: 'count' },
    ]);
  });

  test.each(['donut', 'leaderboard'])(
    'trade a time axis for categories as a %s, with the same dates',
    (kind) => {
      const columns = columnsOf({
        Region: 'text',
        Total: 'number',
        Ordered: 'date',
        Shipped: 'date',
        Rep: 'text',
      });
      const asKind = (config) =>
        configForKind({ ...bar(config), kind: 'line' }, kind, { columns, sample: [] });
      expect(asKind({ groupBy: 'c3' }).groupBy).toBe('c1');
      expect(asKind({ groupBy: 'c4', splitBy: 'c5' })).toMatchObject({
        groupBy: 'c5',
        dateColumn: 'c4',
      });
    },
  );

  test('keep their measure as another kind', () => {
    expect(configForKind(bar({}), 'number', { columns: orders, sample: [] })).toMatchObject({
      measure,
    });
  });
});
