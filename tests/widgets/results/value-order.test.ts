import { expect, test } from 'vitest';
import { colourCategories } from '../../../src/widgets/results/colours.ts';
import { buildPlot } from '../../../src/widgets/results/plot.ts';
import { evidentOrder } from '../../../src/widgets/results/value-order.ts';
import { clock, datasetOf, runWidget } from '../../support/widgets.ts';

test.each([
  ['Urgent,low,High,Medium', 'low,Medium,High,Urgent'],
  ['Fri,Mon,Wednesday', 'Mon,Wednesday,Fri'],
  ['March,Jan.,Feb', 'Jan.,Feb,March'],
  ['Closed Won,Proposal,Closed Lost,Prospecting', 'Prospecting,Proposal,Closed Won,Closed Lost'],
  ['Large,Small,Medium', 'Small,Medium,Large'],
  ['P10,P2,P1', 'P1,P2,P10'],
  ['2. Demo,10. Paid,1. Call', '1. Call,2. Demo,10. Paid'],
  ['High,Ana', undefined],
  ['Store 12,Store 3', undefined],
  ['2026-02,2026-01', undefined],
])('%s', (values, ordered) => {
  expect(
    evidentOrder(values.split(','), 1)
      ?.map(({ value }) => value)
      .join(),
  ).toBe(ordered);
});

test('weekdays begin where the workspace’s week does', () => {
  expect(evidentOrder(['Mon', 'Sun'], 7).map(({ value }) => value)).toEqual(['Sun', 'Mon']);
});

function tickets(values) {
  const counts = { High: 4, Low: 3, Urgent: 2, Medium: 1 };
  const rows = Object.entries(counts).flatMap(([name, count]) =>
    Array.from({ length: count }, (_, index) => [name, index === 0 ? 'A' : 'B']),
  );
  const dataset = datasetOf(
    [
      ['Priority', 'text'],
      ['Team', 'text'],
    ],
    rows,
  );
  dataset.columns[0].values = values;
  return dataset;
}
const GIVEN = [{ value: 'Urgent', colour: 'purple' }, { value: 'Gone' }, { value: 'Medium' }];
const keysOf = (kind, config, values) =>
  runWidget({ kind, config: { groupBy: 'c1', ...config } }, tickets(values))
    .results.main.marks.map(({ key }) => key)
    .join();

test('a given order goes before an evident one, and a chosen ranking before both', () => {
  expect(keysOf('bar', {})).toBe('Low,Medium,High,Urgent');
  expect(keysOf('donut', {}, GIVEN)).toBe('Urgent,Medium,High,Low');
  expect(keysOf('bar', { order: 'largest' }, GIVEN)).toBe('High,Low,Urgent,Medium');
  expect(keysOf('leaderboard', {}, GIVEN)).toBe('High,Low,Urgent,Medium');
  expect(keysOf('bar', { top: 2 })).toBe('Low,High,');
});

test('a running total keeps the order that gave its numbers', () => {
  expect(keysOf('bar', { cumulative: true })).toBe('High,Low,Urgent,Medium');
  expect(keysOf('bar', { cumulative: true, order: 'label' })).toBe('High,Low,Medium,Urgent');
});

test('series keep their values when they are put in order', () => {
  const data = runWidget({ kind: 'bar', config: { groupBy: 'c2', splitBy: 'c1' } }, tickets());
  const { series, points } = buildPlot(data, data.results.main, 'even');
  expect(series.map(({ label }) => label)).toEqual(['Low', 'Medium', 'High', 'Urgent']);
  expect(points.map(({ tick, values }) => `${tick} ${values.join()}`)).toEqual([
    'B 2,0,3,1',
    'A 1,1,1,1',
  ]);
  expect(series.at(-1).colour).toBe('var(--danger)');
});

test('a given colour is no other value’s', () => {
  const { results } = runWidget(
    { kind: 'donut', config: { groupBy: 'c1' } },
    tickets([{ value: 'Low', colour: 'blue' }]),
  );
  const colours = colourCategories(results.main.marks, results).map(({ colour }) => colour);
  expect(colours[0]).toBe('var(--series-1)');
  expect(new Set(colours).size).toBe(4);
});

test('a table keeps its top rows, by a given order', () => {
  const config = { sort: { column: 'c1', descending: false }, topRows: 4 };
  const firstOf = (page) =>
    runWidget({ kind: 'table', config }, tickets(GIVEN), { page }, clock.now).results.main.rows.map(
      ([, { c1 }]) => c1,
    );
  expect(firstOf({ offset: 0, limit: 200 })).toEqual(['Urgent', 'Urgent', 'Medium', 'High']);
  expect(firstOf({ offset: 3, limit: 3 })).toEqual(['High']);
});
