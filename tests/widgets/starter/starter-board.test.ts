import fc from 'fast-check';
import { expect, test } from 'vitest';
import { starterWidgets } from '../../../src/widgets/starter/starter-board.ts';
import { datasetOf, runWidget } from '../../support/widgets.ts';

const day = (index) => new Date(Date.UTC(2026, 0, 1 + index)).toISOString().slice(0, 10);

function board(specs, record, count = 60) {
  const { columns, rows } = datasetOf(
    specs,
    Array.from({ length: count }, (_, index) => record(index)),
  );
  return starterWidgets(columns, rows).map(({ kind, title }) => `${kind}: ${title}`);
}

test('orders: money leads, and ids, codes and prices are never added up', () => {
  const specs = [
    ['orderId', 'number'],
    ['Zip', 'number'],
    ['Date', 'date'],
    ['Unit price', 'number', { style: 'currency' }],
    ['Quantity', 'number'],
    ['Revenue', 'number'],
    ['Region', 'text'],
    ['Customer', 'text'],
    ['Notes', 'text'],
  ];
  expect(
    board(specs, (i) => [
      7 * i,
      10_115 + (i % 9),
      day(i),
      3 + (i % 5),
      1 + (i % 4),
      20 + (i % 13),
      `R${i % 4}`,
      `C${i % 20}`,
      `N${i % 3}`,
    ]),
  ).toEqual([
    'number: Rows',
    'number: Total Revenue',
    'number: Total Quantity',
    'number: Average Revenue',
    'area: Revenue over time',
    'donut: Revenue by Region',
    'leaderboard: Revenue by Customer',
    'table: Latest records',
  ]);
});

test('readings are averaged, and a column of years is the time axis', () => {
  expect(
    board(
      [
        ['Year', 'number'],
        ['temperature_c', 'number'],
      ],
      (i) => [1960 + i, 14 + (i % 7) / 10],
    ),
  ).toEqual([
    'number: Rows',
    'number: Average temperature_c',
    'number: Highest temperature_c',
    'line: Average temperature_c by Year',
    'table: Records',
  ]);
});

test('a table with one row for each name ranks the names', () => {
  expect(
    board(
      [
        ['Country', 'text'],
        ['Population', 'number'],
      ],
      (i) => [`Country ${i}`, 1000 * i],
    ),
  ).toContain('bar: Population by Country');
});

test('a column for each year leads with the latest full one, and a total row is not added in', () => {
  const specs = [
    ['Country', 'text'],
    ...['2022', '2023', '2024', '2025'].map((year) => [year, 'number']),
  ];
  expect(
    board(specs, (i) => [i ? `Country ${i}` : 'World', 7 * i, 8 * i, 9 * i, i < 5 ? i : null]),
  ).toEqual([
    'number: Rows',
    'number: Median 2024',
    'number: Highest 2024',
    'number: Distinct Country',
    'bar: 2024 by Country',
    'scatter: 2024 against 2022',
    'table: Records',
  ]);
});

test('a ring counts rows where the amount falls to one slice', () => {
  const specs = [
    ['day', 'date'],
    ['rainfall', 'number'],
    ['sky', 'text'],
  ];
  expect(board(specs, (i) => [day(i), i % 3 ? 0 : i, ['wet', 'dry', 'fog'][i % 3]])).toEqual(
    expect.arrayContaining(['area: Rainfall over time', 'donut: Count by sky']),
  );
});

test('amounts of both signs are not drawn as parts of a whole', () => {
  const titles = board(
    [
      ['Account', 'text'],
      ['Amount', 'number'],
    ],
    (i) => [`A${i % 3}`, i % 2 ? -i : i],
  );
  expect(titles).toContain('bar: Amount by Account');
  expect(titles.join()).not.toContain('donut');
});

test('any mix of columns gives working widgets that fill the grid, with the exact count first', () => {
  const cells = {
    text: (n) => `T${n}`,
    number: (n) => n * 1.5,
    boolean: (n) => n % 2 === 0,
    date: day,
    datetime: (n) => `${day(n)}T08:00:00.000Z`,
  };
  const column = fc.record({
    name: fc.constantFrom('id', 'Year', 'Sales', 'Price', 'Status', 'x', '名前'),
    type: fc.constantFrom(...Object.keys(cells)),
    spread: fc.constantFrom(0, 1, 3, 10, 1000),
  });
  fc.assert(
    fc.property(fc.array(column, { minLength: 1, maxLength: 8 }), fc.nat(40), (specs, count) => {
      const records = Array.from({ length: count }, (_, i) =>
        specs.map(({ type, spread }) => (spread ? cells[type](i % spread) : null)),
      );
      const dataset = datasetOf(
        specs.map(({ name, type }) => [name, type]),
        records,
      );
      const widgets = starterWidgets(dataset.columns, dataset.rows);
      const [first] = widgets.map((widget) => runWidget(widget, dataset));
      expect(widgets[0].title).toBe('Rows');
      expect(first.results.main.totals).toEqual([count]);

      const covered = widgets.flatMap(({ x, y, w, h }) =>
        Array.from({ length: w * h }, (_, i) => (y + Math.floor(i / w)) * 12 + x + (i % w)),
      );
      expect(covered.toSorted((a, b) => a - b)).toEqual(covered.map((_, index) => index));
      expect(covered.length % 12).toBe(0);
    }),
    { seed: 2, numRuns: 80 },
  );
});
