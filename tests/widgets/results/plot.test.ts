import { expect, test } from 'vitest';
import { layOutBars } from '../../../src/widgets/bar/layout.ts';
import { opacities } from '../../../src/widgets/chart/plot-style.ts';
import { boundsNote, plotAxes } from '../../../src/widgets/chart/value-axis.ts';
import { panelsOf, withWholeStacks } from '../../../src/widgets/results/panels.ts';
import { buildPlot, markAt } from '../../../src/widgets/results/plot.ts';
import { clock, datasetOf, orders, runWidget } from '../../support/widgets.ts';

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

test('measures share an axis only if they are of one unit', () => {
  const units = { op: 'sum', column: 'c4' };
  const east = { op: 'share', where: { column: 'c2', op: 'is', value: 'East' } };
  const axesOf = (measures, more = {}) =>
    panelsOf(plot({ ...june, measures, ...more })).map(({ series, second = [] }) =>
      [series, second].map((axis) => axis.map(({ label }) => label).join()),
    );
  expect(axesOf([revenue, { ...revenue, op: 'mean' }])).toEqual([['Revenue,Average Revenue', '']]);
  expect(axesOf([revenue, east])).toEqual([['Revenue', 'East %']]);
  expect(axesOf([units, { op: 'count' }])).toEqual([['Units,Count', '']]);
  expect(axesOf([units, { op: 'count' }], { secondAxis: true })).toEqual([['Units', 'Count']]);
  expect(axesOf([units, { ...units, op: 'mean' }])).toEqual([['Units', 'Average Units']]);
  expect(axesOf([revenue, east, units])).toEqual([
    ['Revenue', 'East %'],
    ['Units', ''],
  ]);

  const [panel] = panelsOf(plot({ ...june, measures: [revenue, east], stacked: true }));
  expect(panel.stacked).toBe(false);
  expect(panel.points[0]).toMatchObject({ values: [100], seconds: [1] });
});

test('bins run unbroken, hold their start, and are chosen by their edges', () => {
  const { points } = plot({ groupBy: 'c3', bin: 25 }, 'bar');
  expect(points.map(({ label, values }) => `${label}: ${values[0]}`)).toEqual([
    '$0 to <$25: 3',
    '$25 to <$50: 1',
    '$50 to <$75: 1',
    '$75 to <$100: 0',
    '$100 to <$125: 1',
  ]);
  for (const { mark, values } of points)
    expect(
      orders.engine.query({ kind: 'rows', filter: mark.filter, offset: 0, limit: 0 }, clock)
        .rowCount,
    ).toBe(values[0]);
});

test('bounds hold the axis, and what they hide is said', () => {
  const bounded = (bounds) => plot({ ...june, ...bounds });
  expect(plotAxes(bounded({ axisMin: 5, axisMax: 120 }), 4, true).first).toMatchObject({
    domain: [5, 120],
    ticks: [50, 100],
  });
  expect(boundsNote(bounded({ axisMax: 80 }), false)).toBe('Some values lie beyond the axis');
  expect(boundsNote(bounded({ axisMin: -5 }), true)).toBe(false);
  expect(bounded({ axisMin: 9, axisMax: 9 }).bounds).toEqual({});
  expect(plotAxes(bounded({ axisMin: 500 }), 4, true).first.domain).toEqual([500, 1000]);
  expect(plotAxes(bounded({ references: [{ value: 380 }, {}] }), 4, true).first.domain).toEqual([
    0, 400,
  ]);
});

test('a pace line rises to the goal, and a flat one does not', () => {
  const paced = plot({ ...june, cumulative: true, goal: 600, pace: true });
  expect([0, 14, 29].map((index) => paced.points[index].goal)).toEqual([20, 300, 600]);
  expect(paced.goal.verdict.label).toBe('Behind pace');
  expect(plot({ ...june, goal: 600 }).points[0].goal).toBe(600);
});

function december(config, now) {
  const rows = [
    ['2026-11-30', null, 999],
    ['2026-12-02', null, 5150],
    ['2026-12-27', null, 800],
  ];
  const dataset = datasetOf(
    [
      ['Day', 'date'],
      ['Region', 'text'],
      ['Revenue', 'number'],
    ],
    rows,
  );
  const widget = { kind: 'line', config: { ...june, cumulative: true, goal: 6400, ...config } };
  const data = runWidget(widget, dataset, {}, Date.parse(`${now}+01:00`));
  return buildPlot(data, data.results.main, 'even');
}

test('a weekly pace line gives each week the share of its days', () => {
  const { points } = december({ pace: true, unit: 'week' }, '2026-12-30T00:00');
  expect(points.slice(0, 4).map(({ goal }) => Math.round(goal))).toEqual([1239, 2684, 4129, 5574]);
});

test.each([
  ['day', '2026-12-25T12:00', 5058, 'On pace'],
  ['week', '2026-12-25T12:00', 5058, 'On pace'],
  ['day', '2026-12-26T12:00', 5265, 'Behind pace'],
  ['week', '2026-12-26T12:00', 5265, 'Behind pace'],
])('by %s at %s the pace line and the verdict agree', (unit, now, expected, label) => {
  const { points, goal, note } = december({ pace: true, unit }, now);
  const latest = points.findLast(({ values }) => values[0] !== null);
  expect([latest.values[0], Math.round(latest.goal), goal.verdict.label]).toEqual([
    5150,
    expected,
    label,
  ]);
  expect(latest.goal).toBe(goal.verdict.pace.expected);
  expect(note).toBe('Leaves out 800 dated later');
});

test('with no pace, a running total runs unbroken to its last row', () => {
  const { points } = december({}, '2026-12-24T12:00');
  expect(points.slice(23, 28).map(({ values }) => values[0])).toEqual([
    5150,
    5150,
    5150,
    5950,
    null,
  ]);
});

test('a format applies only to the measures that it can suit', () => {
  const measures = [revenue, { op: 'sum', column: 'c4' }];
  const { series } = plot({ ...june, measures, format: { style: 'currency', currency: '€' } });
  expect(series.map(({ display }) => display.format?.currency)).toEqual(['€', undefined]);
});

test('a week that the range cuts short is named and chosen by its days', () => {
  const range = { kind: 'between', from: '2026-06-02', to: '2026-06-20' };
  const { points } = plot({ ...june, unit: 'week', range }, 'bar');
  expect(points.map(({ label }) => label)).toEqual([
    'Jun 2, 2026 – Jun 7, 2026',
    'Week of Jun 8, 2026 (so far)',
    'Jun 15, 2026 – Jun 20, 2026',
  ]);
  expect(points[0].mark.filter.range).toEqual({ ...range, to: '2026-06-07' });
});

test('a day that the range cuts short is chosen by its hours', () => {
  const calls = datasetOf(
    [['At', 'datetime']],
    [['2026-06-10T12:00:00.000Z'], ['2026-06-10T20:30:00.000Z']],
  );
  const config = { groupBy: 'c1', unit: 'day', range: { kind: 'last', count: 6, unit: 'hour' } };
  const data = runWidget({ kind: 'bar', config }, calls);
  const [{ values, mark }] = buildPlot(data, data.results.main, 'even').points;
  const behind = calls.engine.query(
    { kind: 'rows', filter: mark.filter, offset: 0, limit: 0 },
    clock,
  );
  expect([values[0], behind.rowCount]).toEqual([1, 1]);
});

test('choosing a series at a point selects its rows, and dims all the rest', () => {
  const split = plot({ ...june, splitBy: 'c2' }, 'bar');
  const west = split.series.findIndex(({ label }) => label === 'West');
  const { filter } = markAt(split.points[3], split.series[west]);
  const behind = orders.engine.query({ kind: 'rows', filter, offset: 0, limit: 9 }, clock);
  expect(behind.rows.map(([, cells]) => cells.c3)).toEqual([50]);
  const opacity = opacities(split, filter);
  expect([opacity(west, 3), opacity(west, 1), opacity(0, 3)]).toEqual([1, 0.25, 0.25]);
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
