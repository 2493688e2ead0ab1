import { expect, test } from 'vitest';
import { exportWidget } from '../../src/widgets/exports.ts';
import { datasetOf, orders, runWidget } from '../support/widgets.ts';

const revenue = { op: 'sum', column: 'c3' };
const june = {
  measures: [revenue],
  groupBy: 'c1',
  unit: 'day',
  range: { kind: 'this', unit: 'month' },
};

function exported(kind, config, dataset = orders) {
  const data = runWidget({ kind, config }, dataset);
  const { columns, rows } = exportWidget(data.kind, data);
  return [columns.map(({ name }) => name), ...rows];
}

test('a running total exports what it draws, as far as today', () => {
  const [header, ...rows] = exported('line', { ...june, cumulative: true });
  expect(header).toEqual(['Day', 'Total Revenue (running total)']);
  expect(rows.map(([, total]) => total)).toEqual([100, 100, 100, 170, ...Array(7).fill(180)]);
  expect(rows.at(-1)[0]).toBe('2026-06-11');
});

test('a chart exports its zeros and not its gaps', () => {
  const values = (config) =>
    exported('bar', { ...june, ...config })
      .slice(1, 5)
      .map((row) => row[1]);
  expect(values({})).toEqual([100, 0, 70, 10]);
  expect(values({ gaps: 'zero' })).toEqual([100, 0, 0, 70]);
});

test('a split chart exports a row for each value that it draws', () => {
  const filter = { column: 'c2', op: 'in', values: ['East', 'West'] };
  expect(exported('bar', { groupBy: 'c1', unit: 'month', splitBy: 'c2', filter })).toEqual([
    ['Day', 'Region', 'Count'],
    ['2026-05-01', 'East', 1],
    ['2026-05-01', 'West', 0],
    ['2026-06-01', 'East', 1],
    ['2026-06-01', 'West', 2],
  ]);
});

test('a table exports the days that have rows, and its totals if it shows them', () => {
  const days = [
    ['2026-06-01', 100],
    ['2026-06-02', 0],
    ['2026-06-04', 70],
    ['2026-06-05', 10],
  ];
  expect(exported('table', june).slice(1)).toEqual([...days, ['All', 180]]);
  expect(exported('table', { ...june, totals: false }).slice(1)).toEqual(days);
});

test('a progress with no rows exports the zero that it shows', () => {
  const config = { measure: revenue, goal: 50, range: { kind: 'previous', unit: 'year' } };
  expect(exported('progress', config)).toEqual([
    ['Total Revenue', 'Goal'],
    [0, 50],
  ]);
});

test.each([
  ['table', {}],
  ['table', { groupBy: 'c1' }],
  ['line', { groupBy: 'c1' }],
  ['scatter', { x: 'c1', y: 'c2' }],
  ['number', { measure: { op: 'max', column: 'c1' } }],
])('a %s with %o says which of its columns holds times', (kind, config) => {
  const calls = datasetOf(
    [
      ['At', 'datetime'],
      ['Length', 'number'],
    ],
    [['2026-06-01T22:30:00.000Z', 4]],
  );
  const data = runWidget({ kind, config }, calls);
  expect(exportWidget(data.kind, data).columns[0].type).toBe('datetime');
});

test('a running total is right to the cent', () => {
  const cents = datasetOf(
    [
      ['Day', 'date'],
      ['Paid', 'number'],
    ],
    [
      ['2026-06-01', 0.1],
      ['2026-06-02', 0.2],
    ],
  );
  const config = { measures: [{ op: 'sum', column: 'c2' }], groupBy: 'c1', cumulative: true };
  expect(exported('line', config, cents).at(-1)).toEqual(['2026-06-02', 0.3]);
});
