import { describe, expect, test } from 'vitest';
import { CLOCK, clockAt, engineWith, marksOf, SUM, summary } from './orders.ts';

const TODAY = { kind: 'this', unit: 'day' };
const THIS_MONTH = { kind: 'this', unit: 'month' };
const berlin = (time) => clockAt(time, 'Europe/Berlin');

describe('rollover', () => {
  test('today empties at the workspace’s midnight, and nothing else is sent again', () => {
    const engine = engineWith([{ at: '2026-03-29T10:00:00.000Z' }]);
    engine.watch('today', summary({ filter: { column: 'at', op: 'within', range: TODAY } }));
    engine.watch('all', summary());
    const [evening, midnight] = [berlin('2026-03-29T20:00Z'), berlin('2026-03-29T22:00Z')];
    expect(engine.results(evening).get('today').totals).toEqual([1]);
    expect(engine.nextChangeAt(evening)).toBe(midnight.now);
    expect(engine.results(berlin('2026-03-29T21:59:59.999Z')).size).toBe(0);

    const justAfter = berlin('2026-03-29T22:00:00.001Z');
    expect(engine.nextChangeAt(justAfter)).toBe(justAfter.now);
    expect([...engine.results(midnight)]).toMatchObject([['today', { totals: [0] }]]);
    engine.unwatch('today');
    expect(engine.nextChangeAt(midnight)).toBeUndefined();
  });

  test('a comparison takes in the previous period minute by minute', () => {
    const engine = engineWith([
      { at: '2026-02-12T14:30:59.000Z', amount: 1 },
      { at: '2026-02-12T14:31:00.000Z', amount: 2 },
      { at: '2026-03-12T14:30:50.000Z', amount: 4 },
      { at: '2026-03-20T00:00:00.000Z', amount: 8 },
    ]);
    const period = { column: 'at', range: THIS_MONTH };
    engine.watch('pace', summary({ measures: [SUM], period, compare: true }));
    expect(engine.results(CLOCK).get('pace')).toMatchObject({
      totals: [12],
      comparison: { current: [4], previous: [1] },
    });

    const next = clockAt('2026-03-12T14:31Z');
    expect(engine.nextChangeAt(CLOCK)).toBe(next.now);
    expect(engine.results(next).get('pace')).toMatchObject({
      period: { now: next.now },
      comparison: { previous: [3] },
    });
  });

  test('a new time zone moves times to other days, and never dates', () => {
    const engine = engineWith([{ at: '2026-03-12T02:00:00.000Z', day: '2026-03-12' }]);
    for (const column of ['at', 'day'])
      engine.watch(column, summary({ groupBy: [{ column, unit: 'day' }] }));
    engine.results(CLOCK);
    const results = engine.results({ ...CLOCK, timeZone: 'America/Los_Angeles' });
    expect(marksOf(results.get('at'))).toEqual([['2026-03-11T07:00:00.000Z', 1]]);
    expect(marksOf(results.get('day'))).toEqual([['2026-03-12', 1]]);
  });
});

describe('buckets', () => {
  test.each([
    ['2026-03-29T12:00Z', 23],
    ['2025-10-26T12:00Z', 25],
  ])('the day of %s has %i hours', (time, hours) => {
    const query = summary({
      groupBy: [{ column: 'at', unit: 'auto' }],
      period: { column: 'at', range: TODAY },
    });
    const { marks, unit } = engineWith([]).query(query, berlin(time));
    expect([unit, marks.length]).toEqual(['hour', hours]);
  });

  test('a gap differs from zero, and a mark’s key opens its rows', () => {
    const engine = engineWith([
      { at: '2025-10-26T00:30:00.000Z', amount: 0 },
      { at: '2025-10-26T02:30:00.000Z', amount: 5 },
    ]);
    const clock = berlin('2026-01-01T00:00Z');
    const { marks } = engine.query(
      summary({ measures: [SUM], groupBy: [{ column: 'at', unit: 'hour' }] }),
      clock,
    );
    expect(marks.map(({ values, empty }) => [...values, empty])).toEqual([
      [0, undefined],
      [null, true],
      [5, undefined],
    ]);

    const rowsBehind = ({ key }) => {
      const range = { kind: 'bucket', start: key, unit: 'hour' };
      return engine.query(summary({ filter: { column: 'at', op: 'within', range } }), clock)
        .rowCount;
    };
    expect(marks.map(rowsBehind)).toEqual([1, 0, 1]);
  });

  test('the unit grows coarser with an outlier, and finer again without it', () => {
    const engine = engineWith([{ day: '2026-03-01' }, { day: '2026-03-05' }]);
    engine.watch('days', summary({ groupBy: [{ column: 'day', unit: 'day' }] }));
    const shapeAfter = (change) => {
      engine.apply(change);
      const { unit, reduced, marks } = engine.results(CLOCK).get('days');
      return [unit, reduced, marks.length];
    };
    expect(shapeAfter({})).toEqual(['day', false, 5]);
    expect(shapeAfter({ put: [[3, { day: '1970-01-01' }]] })).toEqual(['month', true, 675]);
    expect(shapeAfter({ put: [[3, { day: '0026-03-01' }]] })).toEqual(['year', true, 2]);
    expect(shapeAfter({ remove: [3] })).toEqual(['day', false, 5]);
  });
});
