import { expect, test } from 'vitest';
import { newsOf, valueSeen, viewSeen } from '../../src/client/boards/sight.ts';
import { founded } from '../support/background.ts';
import {
  AMOUNT,
  CLOSED,
  createSales,
  is,
  OWNER,
  THIS_MONTH,
  watchBoard,
} from '../support/sales.ts';
import { datasetOf, runWidget } from '../support/widgets.ts';

const CALENDAR = { timeZone: 'UTC', weekStart: 1 };

test('a comment keeps the value that each kind of widget draws', async () => {
  const { team } = await founded();
  const { deals } = await createSales(team);
  const measure = { op: 'sum', column: AMOUNT };
  const chart = { measures: [measure], groupBy: CLOSED, unit: 'month' };
  const board = await watchBoard(team, {
    Total: ['number', deals, { measure }],
    Reps: ['leaderboard', deals, { measure, groupBy: OWNER }],
    Running: ['line', deals, { ...chart, cumulative: true }],
    Split: ['bar', deals, { ...chart, splitBy: OWNER }],
    Pivot: ['pivot', deals, { measure, groupBy: OWNER, splitBy: CLOSED, splitUnit: 'month' }],
  });
  const march = {
    column: CLOSED,
    op: 'within',
    range: { kind: 'bucket', start: '2026-03-01', unit: 'month' },
  };
  for (const [title, mark, value] of [
    ['Total', undefined, '4,800'],
    ['Reps', is(OWNER, 'Ana'), '1,000'],
    ['Reps', undefined, undefined],
    ['Reps', is(OWNER, 'Cy'), undefined],
    ['Running', march, '4,800'],
    ['Split', march, 'Ana 1,000 · Bo 800'],
    ['Split', { all: [march, is(OWNER, 'Bo')] }, '800'],
    ['Pivot', { all: [is(OWNER, 'Bo'), march] }, '800'],
    ['Pivot', undefined, '4,800'],
  ]) {
    await expect.poll(() => board.state(title).status).toBe('ready');
    expect(valueSeen(board.state(title), mark, CALENDAR).value, title).toBe(value);
  }
});

test('a value has changed if its number has, however it is written', () => {
  const drawing = (total, config) =>
    runWidget(
      { kind: 'number', config: { measure: { op: 'sum', column: 'c1' }, ...config } },
      datasetOf([['Parcels', 'number']], [[total]]),
    );
  const compact = { format: { style: 'plain', compact: true } };
  const seen = valueSeen(drawing(1_238_567, compact), undefined, CALENDAR);
  const news = (total, config) => newsOf(seen, drawing(total, config), CALENDAR);
  expect(news(1_238_567, {})).toBeUndefined();
  expect(news(1_241_567, compact)).toBe('Changed since: it is now 1,241,567');
  expect(news(2_000_000, compact)).toBe('Changed since: it is now 2M');
  expect(news(1_238_567, { measure: { op: 'max', column: 'c1' } })).toContain('something else');
});

test('“this month” stays the month in which it was said', () => {
  const seen = { view: { range: THIS_MONTH, filters: [] }, at: Date.parse('2026-03-16') };
  const rangeOn = (day) => viewSeen(seen, { ...CALENDAR, now: Date.parse(day) }).range;
  expect(rangeOn('2026-03-31')).toEqual(THIS_MONTH);
  expect(rangeOn('2026-04-01')).toEqual({ kind: 'between', from: '2026-03-01', to: '2026-03-31' });
});
