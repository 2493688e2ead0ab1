import { describe, expect, test } from 'vitest';
import { resolveRange } from '../../src/model/period.ts';
import { clockAt, COLUMNS, engineWith, rowsQuery, SUM, summary } from './orders.ts';

const THIS_MONTH = { column: 'day', range: { kind: 'this', unit: 'month' } };
const sales = (...rows) =>
  engineWith(rows.map(([day, amount, region]) => ({ day, amount, region })));

describe('working days in formulas', () => {
  const clock = { ...clockAt('2026-12-01T12:00Z', 'Europe/Berlin'), holidays: ['2026-12-25'] };

  test.each([
    ['NETWORKDAYS("2026-12-21", "2026-12-27")', {}, 4],
    ['NETWORKDAYS("2026-12-27", "2026-12-21")', {}, -4],
    ['NETWORKDAYS("2026-12-26", "2026-12-26")', {}, 0],
    ['NETWORKDAYS("2026-12-21", "2026-12-27")', { workingDays: [7, 1, 2, 3, 4] }, 5],
    // Friday night in UTC is Saturday in Berlin.
    ['NETWORKDAYS([at], [at])', {}, 0],
    ['NETWORKDAYS([day], TODAY())', {}, null],
    ['WORKDAY("2026-12-24", 1)', {}, '2026-12-28'],
    ['WORKDAY("2026-12-28", -1)', {}, '2026-12-24'],
    ['WORKDAY("2026-12-26", 0)', {}, '2026-12-26'],
    ['WORKDAY("2026-12-26", -2.9)', {}, '2026-12-23'],
    ['WORKDAY([at], 1)', {}, '2026-12-07'],
    ['WORKDAY("2026-12-01", 3)', { workingDays: [5] }, '2026-12-18'],
    ['WORKDAY("2026-12-01", 4)', { workingDays: [5] }, '2027-01-01'],
    ['WORKDAY("2026-12-01", 1e300)', {}, null],
  ])('%s with %j', (formula, calendar, expected) => {
    const engine = engineWith([{ at: '2026-12-04T23:30:00.000Z' }]);
    engine.setColumns([...COLUMNS, { id: 'f', name: 'F', type: 'text', formula }]);
    const [[, cells]] = engine.query(rowsQuery(), { ...clock, ...calendar }).rows;
    expect(cells.f ?? null).toBe(expected);
  });

  test('a new holiday changes a watched result', () => {
    const engine = engineWith([{ day: '2026-12-21' }]);
    const formula = 'NETWORKDAYS([day], "2026-12-31")';
    engine.setColumns([...COLUMNS, { id: 'f', name: 'F', type: 'number', formula }]);
    engine.watch('days', summary({ measures: [{ op: 'sum', column: 'f' }] }));
    expect(engine.results(clock).get('days').totals).toEqual([8]);
    expect(engine.results({ ...clock, holidays: [] }).get('days').totals).toEqual([9]);
  });
});

test.each([
  ['this-fiscal', 'year', 4, '2025-04-01', '2026-04-01'],
  ['previous-fiscal', 'year', 4, '2024-04-01', '2025-04-01'],
  ['this-fiscal', 'quarter', 2, '2026-02-01', '2026-05-01'],
  ['previous-fiscal', 'quarter', 2, '2025-11-01', '2026-02-01'],
  ['this-fiscal', 'year', 3, '2026-03-01', '2027-03-01'],
])('on 12 March 2026, %s %s from month %i', (kind, unit, fiscalYearStart, start, end) => {
  const clock = { ...clockAt('2026-03-12T12:00Z'), fiscalYearStart };
  expect(resolveRange({ kind, unit }, clock)).toMatchObject({
    start: Date.parse(start),
    end: Date.parse(end),
  });
});

describe('comparisons', () => {
  const clock = clockAt('2026-03-12T12:00Z');
  const compare = (engine, query, at = clock) =>
    engine.query(summary({ measures: [SUM], period: THIS_MONTH, ...query }), at);

  test('last year counts only as far as this month has come', () => {
    const engine = sales(
      ['2025-03-12', 1],
      ['2025-03-13', 2],
      ['2026-02-02', 4],
      ['2026-03-02', 8],
    );
    expect(compare(engine, { compare: 'year' }).comparison).toEqual({
      current: [8],
      previous: [1],
    });
  });

  test('today stands against the same weekday, up to the same minute', () => {
    const engine = engineWith([
      { at: '2026-03-05T12:00:30.000Z', amount: 1 },
      { at: '2026-03-05T12:01:00.000Z', amount: 2 },
      { at: '2026-03-11T09:00:00.000Z', amount: 4 },
      { at: '2026-03-12T09:00:00.000Z', amount: 8 },
    ]);
    const period = { column: 'at', range: { kind: 'this', unit: 'day' } };
    const { comparison } = compare(engine, { period, compare: 'week' });
    expect(comparison).toEqual({ current: [8], previous: [1] });
  });

  test('an earlier period that overlaps or has no rows gives no figure', () => {
    const engine = sales(['2026-03-02', 8]);
    expect(compare(engine, { compare: 'week' }).comparison.lacking).toBe('overlap');
    expect(compare(engine, { compare: 'year' }).comparison.lacking).toBe('no-rows');
  });

  test('groups are compared one by one, also one that has gone, and follow edits', () => {
    const engine = sales(
      ['2026-02-03', 1, 'North'],
      ['2026-02-04', 2, 'West'],
      ['2026-02-20', 4, 'North'],
      ['2026-03-02', 8, 'North'],
    );
    const groupBy = [{ column: 'region' }];
    engine.watch(
      'table',
      summary({ measures: [SUM], period: THIS_MONTH, groupBy, compare: 'period' }),
    );
    const shown = () =>
      engine
        .results(clock)
        .get('table')
        .marks.map(({ key, values, comparison }) => [key, values[0], comparison.previous[0]]);
    expect(shown()).toEqual([
      ['North', 8, 1],
      ['West', null, 2],
    ]);
    engine.apply({ put: [[9, { day: '2026-02-12', amount: 16, region: 'West' }]] });
    expect(shown()).toEqual([
      ['North', 8, 1],
      ['West', null, 18],
    ]);
  });

  test('on an axis of days, 29 to 31 March have no day in February', () => {
    const engine = sales(['2026-02-01', 1], ['2026-02-28', 2], ['2026-03-31', 4]);
    const query = { groupBy: [{ column: 'day', unit: 'day' }], compare: 'period' };
    const { marks } = compare(engine, query, clockAt('2026-03-31T12:00Z'));
    expect([0, 1, 27, 28, 30].map((it) => marks[it].comparison?.previous[0])).toEqual([
      1,
      null,
      2,
      undefined,
      undefined,
    ]);
  });
});
