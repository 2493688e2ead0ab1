import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { RollupView } from '../../src/engine/rollup/rollup-view.ts';
import { hashNumber } from '../../src/engine/store/hash.ts';
import { MAX_MARKS } from '../../src/model/result.ts';
import { seededRandom } from '../support/random.ts';
import { CLOCK, COUNT, engineWith, idsOf, marksOf, rowsQuery, SUM, summary } from './orders.ts';

const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);
/** Scatters whole numbers, so that no order of rows is accidentally sorted. */
const scatter = (value) => (value * 7919) % 100_003;

function order(id) {
  return {
    key: `order-${scatter(id)}-${id}`,
    region: `Region ${Math.floor(id / 700)}`,
    amount: scatter(id) / 100 - 300,
    at: new Date(Date.UTC(2026, 0, 1, 0, id)).toISOString(),
  };
}

function bytesIn(value) {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value !== 'object' || value === null) return 0;
  const parts = value instanceof Map ? [...value.values()] : Object.values(value);
  return parts.reduce((sum, part) => sum + bytesIn(part), 0);
}

test('a stream that drops its oldest rows stays the same size, and equal to a fresh engine', () => {
  const [kept, batch] = [2400, 200];
  const measures = [
    SUM,
    { op: 'median', column: 'amount' },
    { op: 'distinct', column: 'key' },
    { op: 'min', column: 'at' },
  ];
  const queries = [
    summary({
      measures,
      groupBy: [
        { column: 'at', unit: 'auto' },
        { column: 'region', top: 3, other: true },
      ],
    }),
    summary({ measures: [{ op: 'latest', column: 'key' }], groupBy: [{ column: 'key' }] }),
    rowsQuery({ sort: [{ column: 'key', descending: true }], search: '1', limit: kept }),
    { kind: 'points', x: 'at', y: 'amount' },
  ];
  const engine = engineWith([]);
  queries.forEach((query, index) => engine.watch(String(index), query));

  const sizes = [];
  let [results, next] = [new Map(), 0];
  for (; next < kept * 5; next += batch) {
    engine.apply({
      remove: range(batch, next - kept),
      put: range(batch, next).map((id) => [id, order(id)]),
    });
    results = engine.results(CLOCK);
    if (next % kept === 0 && next > 0) sizes.push(bytesIn(engine.snapshot()));
  }
  expect(Math.max(...sizes)).toBeLessThan(sizes[0] * 1.3);

  const fresh = engineWith([]);
  fresh.apply({ put: range(kept, next - kept).map((id) => [id, order(id)]) });
  expect([...results.values()]).toEqual(queries.map((query) => fresh.query(query, CLOCK)));
});

test('a sum does not drift, whatever has passed through it', () => {
  const amounts = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { maxLength: 40 });
  const property = fc.property(amounts, (passing) => {
    const engine = engineWith([{ amount: 0.1 }, { amount: 1e-30 }, { amount: -0.1 }]);
    engine.watch('sum', summary({ measures: [SUM] }));
    engine.results(CLOCK);
    engine.apply({ put: passing.map((amount, index) => [10 + index, { amount }]) });
    engine.apply({ remove: range(passing.length, 10) });
    expect(engine.query(summary({ measures: [SUM] }), CLOCK).totals).toEqual([1e-30]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a total taken from its groups is the total of the rows', () => {
  const amount = fc.option(fc.double({ noNaN: true, noDefaultInfinity: true }));
  const rows = fc.array(fc.record({ amount, region: fc.constantFrom('a', 'b', null) }));
  const property = fc.property(rows, (cells) => {
    const engine = engineWith(cells);
    const measures = [SUM, { op: 'mean', column: 'amount' }];
    const totalsBy = (groupBy) => engine.query(summary({ measures, groupBy }), CLOCK).totals;
    expect(totalsBy([{ column: 'region' }])).toEqual(totalsBy([]));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('texts sort without case and accents, the same in bulk as one by one', () => {
  const letter = fc.constantFrom('a', 'A', 'b', 'é', 'E', 'z', ' ', 'ß', '한', '\uffee', '😀');
  const text = fc.tuple(
    fc.constantFrom('', 'a shared beginning '),
    fc.string({ unit: letter, maxLength: 8 }),
  );
  const keys = fc.sample(text, { seed: 1, numRuns: 900 }).map((parts) => parts.join(''));
  const query = rowsQuery({ sort: [{ column: 'key', descending: false }], limit: 1000 });

  const oneByOne = engineWith([{ key: keys[0] }]);
  oneByOne.query(query, CLOCK);
  keys.forEach((key, index) => oneByOne.apply({ put: [[index + 1, { key }]] }));
  const bulk = engineWith(keys.map((key) => ({ key })));
  expect(idsOf(oneByOne.query(query, CLOCK))).toEqual(idsOf(bulk.query(query, CLOCK)));

  const names = engineWith(['Zoe', 'émile', 'adam', 'Eve', 'Adam'].map((key) => ({ key })));
  expect(idsOf(names.query(query, CLOCK))).toEqual([5, 3, 2, 4, 1]);
});

test('100,000 groups are reduced to the greatest, and follow a write', () => {
  const engine = engineWith(range(100_000).map((id) => ({ key: `k${id}`, amount: id })));
  const parts = { measures: [SUM, COUNT], order: { by: 'measure', descending: true } };
  engine.watch('all', summary({ ...parts, groupBy: [{ column: 'key' }] }));
  engine.watch('top', summary({ ...parts, groupBy: [{ column: 'key', top: 1, other: true }] }));
  engine.results(CLOCK);

  engine.apply({ put: [[1, { key: 'k0', amount: 1e6 }]] });
  const results = engine.results(CLOCK);
  expect(marksOf(results.get('top'))).toEqual([
    ['k0', 1e6, 1],
    ['Other', 4_999_950_000, 99_999],
  ]);
  expect(results.get('all')).toMatchObject({ groupCount: 100_000, reduced: true });
  expect(marksOf(results.get('all')).slice(MAX_MARKS - 1)).toEqual([['k99001', 99_001, 1]]);
});

test('a new row displaces at most one point of a sample', () => {
  const engine = engineWith(range(5000).map(order));
  const query = { kind: 'points', x: 'at', y: 'amount' };
  const before = new Set(engine.query(query, CLOCK).points.map(({ id }) => id));
  engine.apply({ put: [[5001, order(5001)]] });
  const { points, rowCount } = engine.query(query, CLOCK);
  expect([points.length, rowCount]).toEqual([MAX_MARKS, 5001]);
  expect(points.filter(({ id }) => !before.has(id)).length).toBeLessThanOrEqual(1);
});

test('a sample of many points is those whose ids hash lowest, as they come and go', () => {
  const engine = engineWith(range(80_000).map((amount) => ({ amount })));
  const ids = range(80_000, 1).sort((a, b) => hashNumber(a) - hashNumber(b));
  engine.watch('points', { kind: 'points', x: 'amount', y: 'amount' });
  for (const leaving of [0, 700, 2000]) {
    engine.apply({ remove: ids.splice(0, leaving) });
    const { points, rowCount } = engine.results(CLOCK).get('points');
    expect(rowCount).toBe(ids.length);
    expect(points.map(({ id }) => id)).toEqual(ids.slice(0, MAX_MARKS).sort((a, b) => a - b));
  }
});

test('an order that is sorted as far as it is read has every page and position right', () => {
  // Every sixteenth row is among the first, so that a sample of them misleads.
  const amountOf = (index) => (index % 16 === 0 ? index : 10_000 + scatter(index));
  const ids = range(8000, 1).sort((a, b) => amountOf(a - 1) - amountOf(b - 1));
  const engine = engineWith(range(8000).map((index) => ({ amount: amountOf(index) })));
  const sort = [{ column: 'amount', descending: false }];
  for (const offset of [0, 90, 700, 40]) {
    engine.watch('rows', rowsQuery({ sort, offset }));
    expect(idsOf(engine.results(CLOCK).get('rows'))).toEqual(ids.slice(offset, offset + 100));
  }
  expect([5, 7999, 3000].map((at) => engine.positionOf('rows', ids[at]))).toEqual([5, 7999, 3000]);
});

test('a sum taken from a rollup’s cells is the sum of the rows', () => {
  const amount = fc.option(fc.double({ noNaN: true, noDefaultInfinity: true }));
  const cells = fc.record({ amount, region: fc.constantFrom('a', 'b'), paid: fc.boolean() });
  const property = fc.property(fc.array(cells, { minLength: 50, maxLength: 70 }), (rows) => {
    const engine = engineWith(rows);
    const filter = { column: 'region', op: 'not-blank' };
    const query = summary({ measures: [SUM], groupBy: [{ column: 'paid' }] });
    engine.watch('sum', query);
    engine.watch('sum', { ...query, filter });
    expect(engine.prepare(CLOCK)).toBe(true);
    expect(engine.results(CLOCK).get('sum')).toEqual(engine.query(query, CLOCK));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each([
  { column: 'day', unit: 'day' },
  { column: 'region', top: 2, other: true },
])(
  'marks by $column compare with an earlier period alike from a rollup and from the rows',
  (grouping) => {
    const read = vi.spyOn(RollupView.prototype, 'result').mockClear();
    const day = (id) => `2026-03-${String(1 + (id % 12)).padStart(2, '0')}`;
    const cells = (id) => ({
      day: day(id),
      region: `R${id % 5}`,
      paid: id % 7 > 1,
      amount: id / 4,
    });
    const engine = engineWith(range(2000).map(cells));
    const period = { column: 'day', range: { kind: 'this', unit: 'week' } };
    const all = summary({ measures: [SUM, COUNT], groupBy: [grouping], period, compare: 'period' });
    const paid = { ...all, filter: { column: 'paid', op: 'is', value: true } };
    const fromRows = engine.query(paid, CLOCK);
    engine.watch('paid', all);
    engine.watch('paid', paid);
    engine.prepare(CLOCK);

    expect(engine.results(CLOCK).get('paid')).toEqual(fromRows);
    expect(fromRows.marks[0].comparison.previous[1]).toBeGreaterThan(0);
    expect(read).toHaveBeenCalledOnce();
  },
);

test.each([
  ['texts', { column: 'region' }],
  ['days', { column: 'day', unit: 'day' }],
  ['months', { column: 'day', unit: 'month' }],
])('groups of %s are the same from one large batch as from many small ones', (_, grouping) => {
  const random = seededRandom(8);
  const day = () => new Date(Date.UTC(1969, 11, random.below(90))).toISOString().slice(0, 10);
  for (const blanks of [0, 0.1]) {
    const rows = Array.from({ length: 6000 }, (_, index) => [
      index + 1,
      random.chance(blanks)
        ? {}
        : { region: `R${random.below(30)}`, day: day(), amount: random.below(1e9) / 100 },
    ]);
    const measures = [SUM, { op: 'count' }];
    const filters = [undefined, { column: 'region', op: 'is-not', value: 'R7' }];
    const [atOnce, byParts] = [engineWith([]), engineWith([])];
    atOnce.apply({ put: rows });
    for (const engine of [atOnce, byParts]) {
      filters.forEach((filter, key) =>
        engine.watch(String(key), summary({ measures, groupBy: [grouping], filter })),
      );
    }
    for (let start = 0; start < rows.length; start += 500) {
      byParts.results(CLOCK);
      byParts.apply({ put: rows.slice(start, start + 500) });
    }
    expect(atOnce.results(CLOCK)).toEqual(byParts.results(CLOCK));
    const remove = rows.filter(([, cells]) => cells.region === 'R3').map(([id]) => id);
    for (const engine of [atOnce, byParts]) engine.apply({ remove });
    expect(atOnce.results(CLOCK)).toEqual(byParts.results(CLOCK));
  }
});

test('summaries that share a rollup equal those of the rows, beside one that is wrong', () => {
  const cells = (id) => ({ region: `R${id % 5}`, paid: id % 7 > 1, units: id % 3, amount: id / 4 });
  const sound = [
    summary({ measures: [SUM], groupBy: [{ column: 'region' }] }),
    summary({ measures: [{ op: 'mean', column: 'units' }], groupBy: [{ column: 'units' }] }),
    summary({ measures: [COUNT, SUM] }),
  ];
  const wrong = summary({ measures: [{ op: 'sum', column: 'key' }] });
  const filter = { column: 'paid', op: 'is', value: true };

  for (const queries of [sound, [...sound, wrong]]) {
    const engine = engineWith(range(2000).map(cells));
    queries.forEach((query, at) => engine.watch(String(at), query));
    queries.forEach((query, at) => engine.watch(String(at), { ...query, filter }));
    for (const put of [[], [[3, { region: 'New', paid: true, units: 9, amount: 0.1 }]]]) {
      const read = vi.spyOn(RollupView.prototype, 'result').mockClear();
      engine.apply({ put });
      const shown = [...engine.results(CLOCK).values()].slice(0, sound.length);
      expect(read).toHaveBeenCalledTimes(sound.length);
      expect(new Set(read.mock.contexts.map(({ rollup }) => rollup)).size).toBeLessThan(3);
      // With another signature, so that it reads the rows.
      expect(shown).toEqual(
        sound.map((it) => engine.query({ ...it, filter, soFar: false }, CLOCK)),
      );
    }
  }
});

test.each([
  { groupBy: [{ column: 'region' }] },
  { groupBy: [{ column: 'region' }, { column: 'paid' }] },
  { groupBy: [{ column: 'region' }], inner: { column: 'paid' } },
  {
    groupBy: [{ column: 'region' }],
    period: { column: 'day', range: { kind: 'this', unit: 'week' } },
    compare: 'period',
  },
])('a write changes the next result, and not one that was handed out: %j', (parts) => {
  const day = (id) => (id % 2 ? '2026-03-03' : '2026-03-10');
  const rows = range(50).map((id) => ({
    region: `R${id % 5}`,
    paid: true,
    day: day(id),
    amount: 1,
  }));
  const engine = engineWith(rows);
  const query = summary({ measures: [SUM], ...parts });
  engine.watch('sum', query);
  const first = engine.results(CLOCK).get('sum');
  const copy = structuredClone(first);

  rows[1] = { ...rows[1], paid: false, amount: 5 };
  engine.apply({ put: [[2, rows[1]]] });
  expect(engine.results(CLOCK).get('sum')).toEqual(engineWith(rows).query(query, CLOCK));
  expect(first).toEqual(copy);
});
