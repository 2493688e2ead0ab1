import { expect, test } from 'vitest';
import { exportWidget } from '../../src/widgets/exports.ts';
import { cellMark, pivotTable } from '../../src/widgets/pivot/table.ts';
import { clock, datasetOf, runWidget } from '../support/widgets.ts';

const sales = datasetOf(
  [
    ['Region', 'text'],
    ['sales_rep', 'text'],
    ['Day', 'date'],
    ['Amount', 'number'],
  ],
  [
    ['East', 'Ana', '2026-01-01', 10],
    ['East', 'Ana', '2026-02-02', 20],
    ['East', 'Ana', '2026-02-03', 30],
    ['East', 'Bo', '2026-02-28', 40],
    ['West', 'Cy', '2026-01-05', 100],
    [null, null, '2026-02-05', 50],
  ],
);
const byMonth = {
  measure: { op: 'sum', column: 'c4' },
  groupBy: 'c1',
  splitBy: 'c3',
  splitUnit: 'month',
};
const run = (config, dataset = sales) => runWidget({ kind: 'pivot', config }, dataset);
const rowsOf = (config) => exportWidget('pivot', run(config)).rows;

test('subtotals and totals are measured over the rows, and not over the cells', () => {
  const data = run({ ...byMonth, thenBy: 'c2', measure: { op: 'mean', column: 'c4' } });
  const { columns, rows } = exportWidget('pivot', data);
  expect(columns.map(({ name }) => name)).toEqual([
    'Region',
    'Sales rep',
    'Jan 2026',
    'Feb 2026',
    'Total',
  ]);
  expect(rows).toEqual([
    ['East', 'Total', 10, 30, 25],
    ['East', 'Ana', 10, 25, 20],
    ['East', 'Bo', null, 40, 40],
    ['West', 'Total', 100, null, 100],
    ['West', 'Cy', 100, null, 100],
    ['(blank)', 'Total', null, 50, 50],
    ['(blank)', '(blank)', null, 50, 50],
    ['Total', 'Total', 55, 35, 250 / 6],
  ]);
});

test('percentages are of the row or the column, and only of what adds up', () => {
  expect(rowsOf({ ...byMonth, percentOf: 'row' })).toEqual([
    ['East', 0.1, 0.9, 1],
    ['West', 1, null, 1],
    ['(blank)', null, 1, 1],
    ['Total', 0.44, 0.56, 1],
  ]);
  expect(rowsOf({ ...byMonth, percentOf: 'column' })[0]).toEqual(['East', 10 / 110, 90 / 140, 0.4]);
  expect(rowsOf({ ...byMonth, percentOf: 'row', measure: { op: 'max', column: 'c4' } })[0]).toEqual(
    ['East', 10, 40, 40],
  );
});

test('a total that is not above zero has no percentages', () => {
  const losses = datasetOf(
    [
      ['A', 'text'],
      ['B', 'text'],
      ['N', 'number'],
    ],
    [
      ['a', 'x', -5],
      ['a', 'y', 2],
    ],
  );
  const data = run(
    { measure: { op: 'sum', column: 'c3' }, groupBy: 'c1', splitBy: 'c2', percentOf: 'row' },
    losses,
  );
  const { rows, notes } = pivotTable(data, data.results.main);
  expect(rows[0].cells).toEqual([null, null, null]);
  expect(notes).toContain('None where the total is not above zero');
});

test.each([
  { ...byMonth, thenBy: 'c2' },
  { ...byMonth, top: 1, thenBy: 'c3', thenUnit: 'weekday', splitBy: 'c4', splitBin: 25 },
  {
    ...byMonth,
    splitUnit: 'week',
    range: { kind: 'between', from: '2026-02-03', to: '2026-02-28' },
  },
])('a click on any cell selects just the rows that it adds up: %j', (config) => {
  const data = run(config);
  const { rows, columns } = pivotTable(data, data.results.main);
  expect(rows.length).toBeGreaterThan(1);
  for (const row of rows) {
    const clicked = columns.map((column) => {
      const query = {
        kind: 'summary',
        measures: [config.measure],
        groupBy: [],
        filter: cellMark(row, column).filter,
        period: config.range && { column: 'c3', range: config.range },
      };
      return sales.engine.query(query, clock).totals[0];
    });
    expect(clicked, row.label).toEqual(row.cells);
  }
});

test('an audience gets the percentages that are drawn, and no totals that are not', () => {
  const data = run({ ...byMonth, percentOf: 'row', totals: false });
  const published = { ...data, ...data.spec.drawnPart(data) };
  expect(exportWidget('pivot', published)).toEqual(exportWidget('pivot', data));
  expect(JSON.stringify(published.results)).not.toMatch(/\[(100|250|90|0\.44)\]/);
});

test('two columns of 1,000 values make a bounded table whose total is whole', () => {
  const rows = Array.from({ length: 20_000 }, (_, it) => [
    `r${it % 1000}`,
    `c${(it * 7 + Math.floor(it / 1000)) % 1000}`,
  ]);
  const wide = datasetOf(
    [
      ['A', 'text'],
      ['B', 'text'],
    ],
    rows,
  );
  const tableOf = (config) => {
    const data = run(config, wide);
    return pivotTable(data, data.results.main);
  };
  const table = tableOf({ groupBy: 'c1', splitBy: 'c2' });
  expect([table.rows.length, table.columns.length, table.total.cells.at(-1)]).toEqual([
    201, 42, 20_000,
  ]);
  expect(table.rows.flatMap(({ cells }) => cells.slice(0, -1)).reduce((a, b) => a + b)).toBe(
    20_000,
  );
  expect(table.notes).toEqual([
    '200 of 1,000 rows, then Other',
    'The 40 largest columns, then Other',
  ]);
  expect(tableOf({ groupBy: 'c1', thenBy: 'c2' }).notes).toContain('Too many rows to list by B');
});
