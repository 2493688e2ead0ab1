import { expect, test } from 'vitest';
import { valueSeen, viewSeen } from '../../src/client/boards/sight.ts';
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
  ]) {
    await expect.poll(() => board.state(title).status).toBe('ready');
    expect(valueSeen(board.state(title), mark, CALENDAR).value, title).toBe(value);
  }
});

test('“this month” stays the month in which it was said', () => {
  const seen = { view: { range: THIS_MONTH, filters: [] }, at: Date.parse('2026-03-16') };
  const rangeOn = (day) => viewSeen(seen, { ...CALENDAR, now: Date.parse(day) }).range;
  expect(rangeOn('2026-03-31')).toEqual(THIS_MONTH);
  expect(rangeOn('2026-04-01')).toEqual({ kind: 'between', from: '2026-03-01', to: '2026-03-31' });
});
