import { expect, test } from 'vitest';
import {
  definitionsUsing,
  formulasBrokenBy,
  usesOf,
  usesOfMetric,
} from '../../../src/app/datasets/dependants.ts';

const id = crypto.randomUUID();
const columns = [
  { id: 'c1', name: 'Ordered', type: 'date' },
  { id: 'c2', name: 'Shipped', type: 'date' },
  { id: 'c3', name: 'Amount', type: 'number' },
  { id: 'c4', name: 'Doubled', type: 'number', formula: '[c3] * 2' },
  { id: 'c5', name: 'More', type: 'number', formula: '[c4] + 1' },
  { id: 'c6', name: 'Unset', type: 'boolean', formula: 'ISBLANK([c3])' },
];
const range = { kind: 'this', unit: 'month' };
const widgets = [
  { title: 'Month', config: { range } },
  { title: '', config: { measure: { op: 'sum', column: 'c4' } } },
].map((it) => ({ kind: 'number', board_id: 'sales', dataset_id: id, ...it }));

function uses(column, default_view = {}) {
  const found = usesOf(
    { id, columns },
    column,
    [{ id: 'sales', name: 'Sales', default_view }],
    widgets,
  );
  return found.map(({ description, isNeeded }) => [description, isNeeded]);
}

test('a date column is used by the widgets that chose it automatically', () => {
  expect(uses('c1')).toEqual([
    ['“Month” on Sales', true],
    ['“Total Doubled” on Sales', false],
  ]);
  expect(uses('c1', { range })[1]).toEqual(['“Total Doubled” on Sales', true]);
  expect(uses('c2')).toEqual([]);
});

test('a column is used through formulas, and by default filters', () => {
  const filters = [{ dataset: id, filter: { column: 'c3', op: 'gt', value: 0 } }];
  expect(uses('c3', { filters })).toEqual([
    ['“Total Doubled” on Sales', true],
    ['the default filter of Sales', true],
  ]);
});

test('a change of type breaks the formulas that need the old one, and those built on them', () => {
  const retyped = columns.with(2, { ...columns[2], type: 'text' });
  expect(formulasBrokenBy(columns, retyped).map(({ name }) => name)).toEqual(['Doubled', 'More']);
});

test('deleting names the lookups, metrics and targets that need a column, and what needs a metric', () => {
  const number = (id, more = {}) => ({ id, name: id.toUpperCase(), type: 'number', ...more });
  const source = { dataset: 'plan', column: 'c2', on: [['c1', 'c1']] };
  const metrics = [
    {
      id: 'won',
      name: 'Won',
      measure: { op: 'sum', column: 'c2' },
      target: { ...source, per: 'month' },
    },
    { id: 'half', name: 'Half', measure: { op: 'formula', formula: '[won] / 2' } },
  ];
  const deals = {
    id: 'deals',
    name: 'Deals',
    metrics,
    columns: [number('c1'), number('c2'), number('c3', { lookup: source })],
  };
  const plan = { id: 'plan', name: 'Plan', columns: [number('c1'), number('c2'), number('c3')] };
  const using = (dataset, column) => definitionsUsing(dataset, column, [deals, plan]);

  expect(using(plan, 'c2')).toEqual(['the lookup “C3” in Deals', 'the target of “Won” in Deals']);
  expect(using(plan, 'c3')).toEqual([]);
  expect(using(deals, 'c2')).toEqual(['the metric “Won”', 'the metric “Half”']);
  const widget = {
    board_id: 'b',
    kind: 'number',
    title: '',
    config: { measure: { op: 'metric', id: 'half' } },
  };
  expect(usesOfMetric(deals, 'won', [{ id: 'b', name: 'Sales' }], [widget])).toEqual([
    'the metric “Half”',
    '“Half” on Sales',
  ]);
});
