import { describe, expect, test } from 'vitest';
import { CLOCK, engineWith, idsOf, marksOf, rowsQuery, SUM, summary } from './orders.ts';

const ORDERS = [
  { key: 'A-1', region: 'North', amount: 10, day: '2026-03-01' },
  { key: 'A-2', region: 'south', amount: 30, day: '2026-03-03' },
  { key: 'A-3', region: 'North', amount: 5 },
  { key: 'A-4', amount: 7 },
];
const BY_REGION = summary({ measures: [SUM], groupBy: [{ column: 'region' }] });
const BY_AMOUNT = rowsQuery({ sort: [{ column: 'amount', descending: true }] });

describe('watching', () => {
  test('hands out only the results that a change can have touched', () => {
    const engine = engineWith(ORDERS);
    engine.watch('regions', BY_REGION);
    engine.watch('grid', BY_AMOUNT);
    expect([...engine.results(CLOCK).keys()]).toEqual(['regions', 'grid']);
    expect(engine.results(CLOCK).size).toBe(0);

    engine.apply({ put: [[1, { ...ORDERS[0], key: 'B-1' }]] });
    expect([...engine.results(CLOCK).keys()]).toEqual(['grid']);

    engine.apply({ remove: [2, 99], put: [[4, { region: 'East', amount: 70 }]] });
    const results = engine.results(CLOCK);
    expect(marksOf(results.get('regions'))).toEqual([
      ['East', 70],
      ['North', 15],
    ]);
    expect(idsOf(results.get('grid'))).toEqual([4, 1, 3]);
  });
});
