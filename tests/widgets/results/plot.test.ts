import { expect, test } from 'vitest';
import { layOutBars } from '../../../src/widgets/bar/layout.ts';
import { buildPlot, withWholeStacks } from '../../../src/widgets/results/plot.ts';
import { clock, orders, runWidget } from '../../support/widgets.ts';

const revenue = { op: 'sum', column: 'c3' };
const june = {
  measures: [revenue],
  groupBy: 'c1',
  unit: 'day',
  range: { kind: 'this', unit: 'month' },
};

function plot(config, kind = 'line') {
  const data = runWidget({ kind, config }, orders);
  return buildPlot(data, data.results.main, 'even');
}
const line = (config) => plot(config).points.map((point) => point.values[0]);

test('a day without rows is a gap for a sum and zero for a count', () => {
  expect(line(june).slice(0, 4)).toEqual([100, 0, null, 70]);
  expect(line({ ...june, gaps: 'zero' }).slice(0, 4)).toEqual([100, 0, 0, 70]);
  expect(line({ ...june, measures: [{ op: 'count' }] }).slice(0, 4)).toEqual([1, 1, 0, 2]);
});

test("a running total holds across gaps and stops at the workspace's today", () => {
  expect(line({ ...june, cumulative: true })).toEqual([
    100,
    100,
    100,
    170,
    ...Array(7).fill(180),
    ...Array(19).fill(null),
  ]);
});

test('means are neither stacked nor accumulated', () => {
  const config = {
    ...june,
    measures: [{ op: 'mean', column: 'c3' }],
    cumulative: true,
    stacked: true,
  };
  expect(line(config).slice(0, 4)).toEqual([100, 0, null, 35]);
  expect(plot({ ...config, splitBy: 'c2' }).stacked).toBe(false);
});

test('a stack counts a missing layer as zero, and breaks only where every layer is missing', () => {
  const { points } = withWholeStacks(plot({ ...june, splitBy: 'c2', stacked: true }));
  expect(points[0].values).toEqual([100, 0, 0, 0]);
  expect(points[2].values).toEqual([null, null, null, null]);
});

test('measures in different units share an axis that has none', () => {
  expect(plot(june).display.format.style).toBe('currency');
  expect(plot({ ...june, measures: [revenue, { op: 'count' }] }).display.format).toBeUndefined();
});

test('a pace line rises to the goal, and a flat one does not', () => {
  const paced = plot({ ...june, cumulative: true, goal: 600, pace: true });
  expect([0, 14, 29].map((index) => paced.points[index].goal)).toEqual([20, 300, 600]);
  expect(paced.goal.verdict.label).toBe('Behind pace');
  expect(plot({ ...june, goal: 600 }).points[0].goal).toBe(600);
});

test.each([
  ['categories and blanks', { groupBy: 'c2' }],
  ['"Other"', { groupBy: 'c2', top: 1 }],
  ['weeks', { groupBy: 'c1', unit: 'week' }],
])('the filter of each mark selects the rows that it counts: %s', (_, config) => {
  const { points } = plot(config, 'bar');
  const behind = ({ mark }) =>
    orders.engine.query({ kind: 'rows', filter: mark.filter, offset: 0, limit: 0 }, clock).rowCount;
  expect(points.length).toBeGreaterThan(1);
  expect(points.map(behind)).toEqual(points.map((point) => point.values[0]));
});

test('negative parts of a stack grow down from zero', () => {
  const { bars } = layOutBars(
    { stacked: true, series: [{}, {}, {}, {}], points: [{ values: [5, -2, null, 3] }] },
    100,
    20,
  );
  expect(bars.map(({ from, to }) => [from, to])).toEqual([
    [0, 5],
    [0, -2],
    [5, 8],
  ]);
});
