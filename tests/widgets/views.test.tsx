import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, test } from 'vitest';
import { nameMarks } from '../../src/widgets/results/groups.ts';
import { rowsBehindFilter } from '../../src/widgets/results/rows-behind.ts';
import { preloadView, WidgetView } from '../../src/widgets/views.ts';
import { calendar, clock, datasetOf, orders, runWidget } from '../support/widgets.ts';

const MONTH = { kind: 'this', unit: 'month' };
const amount = { op: 'sum', column: 'c2' };
const deals = (type, rows) =>
  datasetOf(
    [
      ['Day', type],
      ['Amount', 'number'],
    ],
    rows,
  );

async function textOf(kind, config, dataset, scope?) {
  await preloadView(kind);
  const view = <WidgetView {...runWidget({ kind, config }, dataset, scope)} mode="app" />;
  return renderToStaticMarkup(view)
    .replaceAll(/<[^>]*>/g, ' ')
    .replaceAll(/ +/g, ' ')
    .trim();
}

describe('rows dated in the future', () => {
  const booked = deals('date', [
    ['2026-05-03', 100],
    ['2026-06-03', 50],
    ['2026-06-25', 800],
  ]);
  const goal = { measure: amount, range: MONTH, goal: 600 };

  test('are in a number, which says what it compares', async () => {
    expect(await textOf('number', { measure: amount, range: MONTH, compare: true }, booked)).toBe(
      '850 50 so far 50% vs up to the same day last month',
    );
  });

  test('are not earned on the way to a paced goal', async () => {
    expect(await textOf('progress', { ...goal, pace: true }, booked)).toBe(
      '50 Behind pace 8.3% of 600 · 800 dated later Heading for 150',
    );
  });

  test.each(['date', 'datetime'])('are not among the rows behind a pace, by %s', (type) => {
    const days = ['2026-06-03', new Date(clock.now).toISOString().slice(0, 10), '2026-06-25'];
    const dataset = deals(
      type,
      days.map((day) => [type === 'date' ? day : `${day}T06:00:00.000Z`, 1]),
    );
    const rowsBehind = (pace) => {
      const filter = rowsBehindFilter(
        runWidget({ kind: 'progress', config: { ...goal, pace } }, dataset),
      );
      return dataset.engine.query({ kind: 'rows', filter, offset: 0, limit: 0 }, clock).rowCount;
    };
    expect([true, false].map(rowsBehind)).toEqual([2, 3]);
  });

  test('count towards a goal that has no pace', async () => {
    expect(await textOf('progress', goal, booked)).toBe('850 Goal reached 142% of 600 This month');
  });

  test('leave a pace that has not begun at nothing', async () => {
    const range = { kind: 'between', from: '2026-06-20', to: '2026-06-30' };
    expect(await textOf('progress', { ...goal, range, pace: true }, booked)).toMatch(
      /^0 0% of 600 · 800 dated later/,
    );
  });
});

test.each([
  ['date', MONTH, 'vs up to the same day last month'],
  ['date', { kind: 'this', unit: 'day' }, 'vs yesterday'],
  ['datetime', { kind: 'this', unit: 'day' }, 'vs up to the same time yesterday'],
  ['date', { kind: 'last', count: 7, unit: 'day' }, 'vs previous 7 days'],
  ['datetime', { kind: 'last', count: 7, unit: 'day' }, 'vs previous 7 days, to the same time'],
  ['date', { kind: 'last', count: 3, unit: 'month' }, 'vs previous 3 months, to the same day'],
  ['date', { kind: 'previous', unit: 'month' }, 'vs the month before'],
])("a number over a %s in the board's range %o says “%s”", async (type, range, caption) => {
  const text = await textOf('number', { compare: true }, deals(type, []), { range });
  expect(text).toBe(`0 0% ${caption}`);
});

test.each([
  [{ goal: 0, direction: 'lower' }, '3 Over the limit Goal: 0'],
  [{ goal: -5 }, '3 Goal reached Goal: -5'],
])('no share is given of %o', async (goal, text) => {
  const config = { measure: amount, ...goal };
  expect(await textOf('progress', config, deals('date', [[null, 3]]))).toBe(text);
});

test('a goal that is nearly reached does not read 100%', async () => {
  const config = { measure: amount, goal: 11_540 };
  expect(await textOf('progress', config, deals('date', [[null, 11_505]]))).toBe(
    '11,505 99.7% of 11,540',
  );
});

test.each([
  [{ op: 'count' }, '6'],
  [{ op: 'share', where: { column: 'c4', op: 'is', value: 1 } }, '50%'],
])('%o is not shown in a currency left over from another measure', async (measure, text) => {
  const format = { style: 'currency', decimals: 2 };
  expect(await textOf('number', { measure, format }, orders)).toBe(text);
});

test.each(['higher', 'lower'])(
  'blanks take no place on a leaderboard where %s is better',
  async (direction) => {
    const sales = datasetOf(
      [
        ['Rep', 'text'],
        ['Amount', 'number'],
      ],
      [
        ['Ann', 3],
        [null, 2],
        ['Bo', 1],
        ['Cy', null],
      ],
    );
    const config = { measure: amount, groupBy: 'c1', top: 2, direction };
    const { results } = runWidget({ kind: 'leaderboard', config }, sales);
    expect(results.main.marks.map(({ key }) => key)).toEqual(
      direction === 'higher' ? ['Ann', 'Bo'] : ['Bo', 'Ann'],
    );
    expect(results.blanks.rowCount).toBe(1);
  },
);

test('a donut of days keeps its top, and “Other” selects the rest', () => {
  const days = Array.from({ length: 54 }, (_, day) => new Date(Date.UTC(2026, 2, day + 1)));
  const daily = deals('date', [
    ...days.map((day, index) => [day.toISOString().slice(0, 10), index]),
    [null, 1],
  ]);
  const { config, columns, results } = runWidget(
    { kind: 'donut', config: { measure: amount, groupBy: 'c1' } },
    daily,
  );
  const slices = nameMarks(results.main, config, columns, calendar);
  const rowsBehind = ({ mark: { filter } }) =>
    daily.engine.query({ kind: 'rows', filter, offset: 0, limit: 0 }, clock).rowCount;
  expect(slices.map(rowsBehind)).toEqual([1, 1, 1, 1, 1, 1, 49]);
});
