import { afterEach, describe, expect, test, vi } from 'vitest';
import { buffersOf, DatasetEngine } from '../../src/engine/dataset-engine.ts';
import { SortedList } from '../../src/engine/order/sorted-list.ts';
import { FIRST_DRAFT_ROW_ID } from '../../src/model/row.ts';
import {
  CLOCK,
  COLUMNS,
  COUNT,
  engineWith,
  idsOf,
  marksOf,
  rowsQuery,
  SUM,
  summary,
} from './orders.ts';

const ORDERS = [
  { key: 'A-1', region: 'North', amount: 10, day: '2026-03-01' },
  { key: 'A-2', region: 'south', amount: 30, day: '2026-03-03' },
  { key: 'A-3', region: 'North', amount: 5 },
  { key: 'A-4', amount: 7 },
];
const BY_REGION = summary({ measures: [SUM], groupBy: [{ column: 'region' }] });
const BY_AMOUNT = rowsQuery({ sort: [{ column: 'amount', descending: true }] });

afterEach(() => vi.restoreAllMocks());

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

  test('moves a window, and pages through a one-off query, without sorting again', () => {
    const engine = engineWith(ORDERS);
    const byKey = rowsQuery({ sort: [{ column: 'key', descending: true }], limit: 2 });
    engine.watch('grid', BY_AMOUNT);
    engine.results(CLOCK);
    expect(idsOf(engine.query(byKey, CLOCK))).toEqual([4, 3]);

    const sorting = vi.spyOn(SortedList.prototype, 'add');
    engine.watch('grid', { ...BY_AMOUNT, offset: 1, limit: 2 });
    expect(idsOf(engine.results(CLOCK).get('grid'))).toEqual([1, 4]);
    expect(idsOf(engine.query({ ...byKey, offset: 2 }, CLOCK))).toEqual([2, 1]);
    expect(sorting).not.toHaveBeenCalled();
  });

  test('two keys can watch one query, and one can stop', () => {
    const engine = engineWith(ORDERS);
    engine.watch('first', summary());
    engine.watch('second', summary());
    expect(engine.results(CLOCK).size).toBe(2);
    engine.unwatch('first');
    engine.apply({ remove: [1] });
    expect([...engine.results(CLOCK)]).toMatchObject([['second', { totals: [3] }]]);
  });

  test('finds where a row is, in or out of the window', () => {
    const engine = engineWith(ORDERS);
    engine.watch('grid', { ...BY_AMOUNT, limit: 1, search: 'a-' });
    engine.results(CLOCK);
    expect(engine.positionOf('grid', 3)).toBe(3);

    engine.apply({
      put: [
        [3, { key: 'A-3', amount: 20 }],
        [4, { key: 'B-4' }],
      ],
    });
    expect([3, 4, 99].map((id) => engine.positionOf('grid', id))).toEqual([
      1,
      undefined,
      undefined,
    ]);
  });
});

describe('rows', () => {
  test('drafts stay last while smaller ids arrive, and a row that is put back regains its place', () => {
    const engine = engineWith(ORDERS);
    engine.watch('grid', rowsQuery());
    engine.results(CLOCK);
    engine.apply({ put: [[FIRST_DRAFT_ROW_ID, {}]], remove: [2] });
    engine.apply({
      put: [
        [5, {}],
        [2, ORDERS[1]],
      ],
    });
    expect(idsOf(engine.results(CLOCK).get('grid'))).toEqual([1, 2, 3, 4, 5, FIRST_DRAFT_ROW_ID]);
    expect(engine.rowCount).toBe(6);
  });

  test('give back their cells, without blanks, unknown columns or cells of the wrong type', () => {
    const cells = {
      key: '\ufeffÅ 😀',
      region: '',
      amount: -0.5,
      paid: false,
      day: '0099-12-31',
      at: '1969-12-31T23:59:59.001Z',
    };
    const engine = engineWith([cells, { key: null, gone: 1, amount: 'many', day: 'soon' }]);
    expect([1, 2, 3].map((id) => engine.row(id))).toEqual([cells, {}, undefined]);
  });
});

describe('problems', () => {
  test.each([
    [
      { measures: [{ op: 'sum', column: 'region' }] },
      '“Region” holds text, but this needs numbers.',
    ],
    [
      { period: { column: 'paid', range: { kind: 'this', unit: 'day' } } },
      '“Paid” holds yes or no, but this needs dates or times.',
    ],
    [
      { filter: { column: 'amount', op: 'gt', value: 'ten' } },
      '“Amount” holds numbers, so it cannot be compared with "ten".',
    ],
    [
      { period: { column: 'day', range: { kind: 'bucket', start: 'May', unit: 'day' } } },
      '“Day” holds dates, but the range does not name a valid date.',
    ],
  ])('a wrong type is named: %j', (parts, message) => {
    expect(engineWith([]).query(summary(parts), CLOCK)).toMatchObject({
      cause: 'wrong-type',
      message,
    });
  });

  test('a dropped column fails only the queries that use it', () => {
    const engine = engineWith(ORDERS);
    engine.watch('regions', BY_REGION);
    engine.watch('total', summary({ measures: [SUM] }));
    engine.results(CLOCK);

    engine.setColumns(COLUMNS.filter(({ id }) => id !== 'region'));
    engine.apply({ remove: [1] });
    const results = engine.results(CLOCK);
    expect(results.get('regions')).toMatchObject({ cause: 'missing-column', column: 'region' });
    expect(results.get('total').totals).toEqual([42]);
    expect(engine.row(3)).toEqual({ key: 'A-3', amount: 5 });
  });

  test('a rename recomputes nothing but the messages', () => {
    const engine = engineWith(ORDERS);
    engine.watch('regions', BY_REGION);
    engine.watch('wrong', summary({ measures: [{ op: 'mean', column: 'key' }] }));
    engine.results(CLOCK);
    engine.setColumns(COLUMNS.map((it) => ({ ...it, name: it.name.toUpperCase() })).toReversed());
    expect([...engine.results(CLOCK)]).toMatchObject([
      ['wrong', { message: expect.stringContaining('ORDER') }],
    ]);
  });
});

test('an unknown time zone is a problem until the zone is a known one', () => {
  const engine = engineWith(ORDERS);
  engine.watch('regions', BY_REGION);
  const answerIn = (timeZone) => engine.results({ ...CLOCK, timeZone }).get('regions');
  const known = answerIn('UTC');

  expect(answerIn('Mars/Base')).toMatchObject({
    cause: 'unknown-zone',
    message: expect.stringContaining('Mars/Base'),
  });
  expect(answerIn('UTC')).toEqual(known);
});

describe('snapshots', () => {
  test('restore an engine that takes further changes, apart from the original', () => {
    const engine = engineWith(ORDERS, [
      { id: 'twice', name: 'Twice', type: 'number', formula: '[amount] * 2' },
    ]);
    engine.apply({ remove: [2] });
    const snapshot = engine.snapshot();
    engine.apply({ remove: [1, 3, 4] });

    const restored = DatasetEngine.fromSnapshot(structuredClone(snapshot));
    restored.apply({
      put: [
        [5, { region: 'North', amount: 1 }],
        [6, { region: 'West' }],
      ],
      remove: [4],
    });
    const query = { ...BY_REGION, measures: [COUNT, { op: 'sum', column: 'twice' }] };
    expect(marksOf(restored.query(query, CLOCK))).toEqual([
      ['North', 3, 32],
      ['West', 1, null],
    ]);
    expect(restored.row(1)).toEqual(ORDERS[0]);
  });

  test('can be moved to another thread, and take nothing from the original', () => {
    const engine = engineWith(ORDERS);
    const snapshot = engine.snapshot();
    const moved = structuredClone(snapshot, { transfer: buffersOf(snapshot) });

    const { values, dictionary } = snapshot.store.vectors.get('region');
    for (const array of [snapshot.store.ids.keys, values, dictionary.bytes]) {
      expect(array).toHaveLength(0);
    }
    expect(DatasetEngine.fromSnapshot(moved).row(1)).toEqual(ORDERS[0]);
    expect(engine.row(1)).toEqual(ORDERS[0]);
  });

  test('of another version are refused', () => {
    const snapshot = { ...engineWith([]).snapshot(), version: 0 };
    expect(() => DatasetEngine.fromSnapshot(snapshot)).toThrow('version 0');
  });
});
