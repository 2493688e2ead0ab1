import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DatasetEngine } from '../../src/engine/dataset-engine.ts';
import { formatCell } from '../../src/model/format.ts';
import { clockAt, COLUMNS, engineWith, idsOf, rowsQuery } from './orders.ts';

const BERLIN = clockAt('2026-03-12T14:30:20Z', 'Europe/Berlin');
const FORMATS = { amount: { style: 'currency' }, units: { style: 'percent' } };
const FORMATTED = COLUMNS.map((column) => ({ ...column, format: FORMATS[column.id] }));
const ORDERS = [
  { region: 'Café', amount: 397.04, paid: true, day: '2025-11-09' },
  { region: 'Cafe', amount: 1200, units: 0.15, at: '2026-03-28T23:15:30.000Z' },
];

test.each([
  ['Nov 9', [1]],
  ['2025-11-09', [1]],
  ['$397.04', [1]],
  ['$1,200.00', [2]],
  ['1200', [2]],
  ['15%', [2]],
  ['Yes', [1]],
  ['cafe', [1, 2]],
  ['CAFÉ', [1, 2]],
  [' cafe ', [1, 2]],
  ['Mar 29, 2026, 12:15 AM', [2]],
  ['Mar 28', []],
  ['$794.08', [1]],
])('%s is found in rows %j', (search, ids) => {
  const engine = engineWith(ORDERS);
  engine.setColumns([
    ...FORMATTED,
    { id: 'f', name: 'F', type: 'number', formula: '[amount] * 2' },
  ]);
  expect(idsOf(engine.query(rowsQuery({ search }), BERLIN))).toEqual(ids);
});

test.each([
  ['strasse', 'Straße'],
  ['Straße', 'STRASSE'],
  ['soren', 'Søren'],
  ['lodz', 'Łódź'],
  ['izmir', 'İzmir'],
  ["o'brien", 'O’Brien'],
  ['O’Brien', "O'Brien"],
])('%s finds %s', (search, region) => {
  const engine = engineWith([{ region: 'North' }, { region }]);
  expect(idsOf(engine.query(rowsQuery({ search }), BERLIN))).toEqual([2]);
});

test('a search follows a change of format', () => {
  const engine = engineWith(ORDERS);
  engine.watch('grid', rowsQuery({ search: '15%' }));
  expect(idsOf(engine.results(BERLIN).get('grid'))).toEqual([]);
  engine.setColumns(FORMATTED);
  expect(idsOf(engine.results(BERLIN).get('grid'))).toEqual([2]);
});

test('any part of what a cell shows finds it', () => {
  const number = fc
    .tuple(
      fc.oneof(fc.integer(), fc.constantFrom(999_999, 19_996)),
      fc.integer({ min: -16, max: 12 }),
    )
    .map(([digits, exponent]) => Number(`${digits}e${exponent}`));
  const format = fc.record(
    {
      style: fc.constantFrom('plain', 'bare', 'currency', 'percent', 'duration'),
      currency: fc.constantFrom('€', 'CHF', 'Kč'),
      decimals: fc.integer({ min: 0, max: 10 }),
      compact: fc.boolean(),
    },
    { requiredKeys: ['style'] },
  );
  const time = fc
    .noBias(fc.integer({ min: 0, max: 2e9 }))
    .map((it) => new Date(it * 1000).toISOString());
  const cells = fc.oneof(
    { weight: 5, arbitrary: fc.tuple(fc.record({ type: fc.constant('number'), format }), number) },
    time.map((it) => [{ type: 'datetime' }, it]),
    time.map((it) => [{ type: 'date' }, it.slice(0, 10)]),
  );
  const property = fc.property(cells, fc.nat(), fc.nat(), ([column, cell], from, length) => {
    const shown = formatCell(cell, column, BERLIN.timeZone).replace(/\s/g, ' ');
    const start = from % shown.length;
    const search = shown.slice(start, start + 1 + (length % shown.length));
    const engine = new DatasetEngine([{ id: 'c', name: 'C', ...column }]);
    engine.apply({ put: [[1, { c: cell }]] });
    expect(engine.query(rowsQuery({ search }), BERLIN).rowCount, `${search} in ${shown}`).toBe(1);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});
