import { expect, test } from 'vitest';
import { buildPlot, latestPoint } from '../../../src/widgets/results/plot.ts';
import { datasetOf, runWidget } from '../../support/widgets.ts';

const DAY = 86_400_000;
const LATER = Date.parse('2027-06-01');

function daysFrom(first, last, step = 1) {
  const count = Math.floor((Date.parse(last) - Date.parse(first)) / DAY / step) + 1;
  return Array.from({ length: count }, (_, index) =>
    new Date(Date.parse(first) + index * step * DAY).toISOString().slice(0, 10),
  );
}
const weekdays = (days) => days.filter((day) => new Date(day).getUTCDay() % 6 !== 0);
const firsts = (days) => days.filter((day) => day.endsWith('-01'));
const monthEnds = (days) =>
  days.filter((day) => new Date(Date.parse(day) + DAY).getUTCDate() === 1);

function chart(days, config, now = LATER, type = 'date') {
  const rows = days.map((day, index) => [day, index < 40 ? 'Early' : 'Late']);
  const dataset = datasetOf(
    [
      ['Day', type],
      ['Who', 'text'],
    ],
    rows,
  );
  const data = runWidget({ kind: 'line', config: { groupBy: 'c1', ...config } }, dataset, {}, now);
  return buildPlot(data, data.results.main, 'proportional');
}

const toAugust = daysFrom('2026-01-01', '2026-08-31');
const toSeptember = daysFrom('2026-01-01', '2026-09-30');

test.each([
  ['two months of a quarter', toAugust, 'quarter', 'Final quarter only to Aug 31'],
  ['whole months', toAugust, 'month', undefined],
  ['a late start', daysFrom('2026-01-12', '2026-03-31'), 'month', 'First month only from Jan 12'],
  ['working weeks', weekdays(daysFrom('2026-01-05', '2026-02-27')), 'week', undefined],
  [
    'a week that ends on Wednesday',
    weekdays(daysFrom('2026-01-05', '2026-02-25')),
    'week',
    'Final week only to Feb 25',
  ],
  ['months dated by their first day', firsts(toAugust), 'month', undefined],
  ['two of those in a quarter', firsts(toAugust), 'quarter', 'Final quarter only to Aug 31'],
  ['three of those', firsts(toSeptember), 'quarter', undefined],
  ['months dated by their last day', monthEnds(toSeptember), 'quarter', undefined],
  ['two of those in a quarter', monthEnds(toAugust), 'quarter', 'Final quarter only to Aug 31'],
  ['a row each Monday', daysFrom('2026-01-05', '2026-03-30', 7), 'month', undefined],
  [
    'two Mondays of a month',
    daysFrom('2026-01-05', '2026-03-09', 7),
    'month',
    'Final month only to Mar 9',
  ],
])('%s', (_, days, unit, note) => {
  expect(chart(days, { unit }).note).toBe(note);
});

test('a partial period is named so, and the last whole one is singled out', () => {
  const plot = chart(toAugust, { unit: 'quarter' });
  expect(plot.points.map(({ label, isPartial }) => [label, isPartial])).toEqual([
    ['Q1 2026', false],
    ['Q2 2026', false],
    ['Q3 2026 (to Aug 31)', true],
  ]);
  expect(latestPoint(plot).values).toEqual([91]);
});

test('the present period is partial, unless rows are dated beyond it', () => {
  const now = Date.parse('2026-08-20T10:00Z');
  expect(chart(daysFrom('2026-01-01', '2026-08-20'), { unit: 'month' }, now).note).toBe(
    'Current month so far',
  );
  expect(chart(toSeptember, { unit: 'month' }, now).note).toBeUndefined();
});

test('a range cuts a period short, and a filter does not', () => {
  const range = { kind: 'between', from: '2026-02-10', to: '2026-04-30' };
  expect(chart(toAugust, { unit: 'month', range }).note).toBe('First month only from Feb 10');
  const filter = { column: 'c2', op: 'is', value: 'Early' };
  expect(chart(toAugust, { unit: 'month', filter }).note).toBeUndefined();
});

test('times go by their day in the workspace', () => {
  const evenings = daysFrom('2025-12-31', '2026-08-30').map((day) => `${day}T23:30:00.000Z`);
  expect(chart(evenings, { unit: 'month' }, LATER, 'datetime').note).toBeUndefined();
  expect(chart(evenings, { unit: 'year' }, LATER, 'datetime').note).toBe(
    'Final year only to Aug 31',
  );
});

test('data with only working days is drawn without its weekends, but keeps a missed day', () => {
  const days = weekdays(daysFrom('2026-03-05', '2026-03-11')).filter((it) => it !== '2026-03-10');
  const drawn = (all, more = {}) =>
    chart(all, { unit: 'day', ...more }).points.map(({ tick }) => tick.slice(4));
  expect(drawn(days)).toEqual(['5', '6', '9', '10', '11']);
  expect(drawn([...days, '2026-03-07'])).toHaveLength(7);
  expect(drawn(days, { gaps: 'zero' })).toHaveLength(7);
});

test('a day off stays where the earlier period has a value on it', () => {
  const days = weekdays(daysFrom('2026-11-01', '2026-12-31'));
  const range = { kind: 'previous', unit: 'month' };
  const { points } = chart(
    days,
    { unit: 'day', range, compareWith: 'period' },
    Date.parse('2027-01-05'),
  );
  expect(points.reduce((sum, { previous }) => sum + (previous ?? 0), 0)).toBe(21);
  expect(points.filter(({ isDayOff }) => !isDayOff)).toHaveLength(23);
});
