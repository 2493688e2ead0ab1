import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planBoard } from '../../../src/widgets/starter/plan.ts';
import { samplePages } from '../../../src/widgets/starter/sample.ts';
import { starterWidgets } from '../../../src/widgets/starter/starter-board.ts';
import { datasetOf, runWidget } from '../../support/widgets.ts';

const day = (index) => new Date(Date.UTC(2026, 0, 1 + index)).toISOString().slice(0, 10);

const month = (index) => new Date(Date.UTC(2025, index, 1)).toISOString().slice(0, 10);

/** Columns as `Name:type:style`, numbers unless said. Each widget comes with the engine's answer. */
function answered(header, records, { name = 'Data', partColumn, ...wishes } = {}) {
  const specs = header
    .split(',')
    .map((it) => it.split(':'))
    .map(([title, type = 'number', style]) => [title, type, style && { style }]);
  const dataset = datasetOf(specs, records);
  const plan = planBoard(
    { name, columns: dataset.columns, sample: dataset.rows, partColumn },
    wishes,
  );
  const widgets = starterWidgets(plan).map((it) => ({ ...it, ...runWidget(it, dataset) }));
  const figures = widgets.filter(({ kind }) => kind === 'number');
  return {
    widgets,
    titles: widgets.map(({ title }) => title),
    figures: Object.fromEntries(figures.map((it) => [it.title, it.results.main.totals[0]])),
    chart: (title) => widgets.find((it) => it.title === title).results.main,
  };
}

const times = (length, record) => Array.from({ length }, (_, index) => record(index));
const byKey = ({ marks }) => Object.fromEntries(marks.map(({ key, values }) => [key, values[0]]));

function board(specs, record, count = 60) {
  const { columns, rows: sample } = datasetOf(specs, times(count, record));
  const widgets = starterWidgets(planBoard({ name: 'Data', columns, sample }));
  return widgets.map(({ kind, title }) => `${kind}: ${title}`);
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

test('a reading shows its latest value, and a column of years is the time axis', () => {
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
    'number: Latest temperature c',
    'number: Highest temperature c',
    'number: Lowest temperature c',
    'line: Temperature c over time',
    'table: Latest records',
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
    'number: Median value in 2024',
    'number: Highest value in 2024',
    'bar: Highest value in 2024 by Country',
    'scatter: Value in 2024 against value in 2022',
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

const PRICES = times(24, (i) => [
  i % 2 ? 'BIG' : 'WEE',
  month(i >> 1),
  (i % 2 ? 500 : 5) + (i >> 1),
]);

test('each ticker has a line and a latest price of its own', () => {
  const { figures, chart } = answered('symbol:text,date:date,price', PRICES);
  expect(figures).toEqual({ Rows: 24, 'BIG: Latest price': 511, 'WEE: Latest price': 16 });
  const { unit, marks } = chart('Price over time, by symbol');
  expect([unit, marks.length, marks[0].bySeries]).toEqual(['month', 12, [[500], [5]]]);
});

test.each(['Population', 'count', 'Value', 'Einwohner'])(
  '“%s” for each thing and period is a level, and no line blends things',
  (name) => {
    const records = times(60, (i) => [`Land ${i % 10}`, month(Math.floor(i / 10)), 100 + 2 * i]);
    const { widgets, figures } = answered(`Country:text,Month:date,${name}`, records);
    expect(figures[`Land 9: Latest ${name}`]).toBe(218);
    expect(JSON.stringify(widgets.map(({ config }) => config))).not.toContain('"sum"');
    const { series } = widgets.find(({ kind }) => kind === 'line').results.main;
    expect(series.map(({ key }) => key)).toEqual(times(7, (i) => `Land ${i + 3}`));
  },
);

test('groups of countries neither lead the board nor are added to their members', () => {
  const countries = ['South Africa', 'United States', ...times(8, (i) => `Land ${i}`)];
  const records = ['World', 'High income', 'South Asia', ...countries].flatMap((name, at) =>
    times(3, (i) => [name, month(i), 1000 - 50 * at + i]),
  );
  const { widgets, figures } = answered('Country:text,Month:date,Population', records);
  expect(figures).toEqual({
    Rows: 39,
    'South Africa: Latest Population': 852,
    'United States: Latest Population': 802,
    'Land 0: Latest Population': 752,
  });
  const ranking = widgets.find(({ kind }) => kind === 'leaderboard').results.main;
  expect(ranking.marks[0].key).toBe('South Africa');
  expect(JSON.stringify(widgets.map(({ config }) => config))).not.toContain('"sum"');
});

test('levels with two keys add up within one period only', () => {
  const records = [2000, 2010, 2020].flatMap((year, at) =>
    times(4, (i) => [year, i % 2 ? 'North' : 'South', i < 2 ? 1 : 2, 100 * (at + 1) + i]),
  );
  const { figures, chart } = answered('Year,Area:text,Sex,People', records);
  expect(figures).toEqual({ Rows: 12, '2020: Total People': 1206 });
  expect(byKey(chart('People over time, by Area'))).toEqual({ 2000: 406, 2010: 806, 2020: 1206 });
});

test('a first part’s board is ready for the others', () => {
  const records = times(6, (i) => [month(i), 50 - i, 'Lyon']);
  const boardOf = (measure) =>
    answered(`Month:date,${measure},Depot:text`, records, { partColumn: 'c3' });
  expect(boardOf('Stock').figures).toEqual({ Rows: 6, 'Lyon: Latest Stock': 45 });
  expect(boardOf('Stock').titles).toContain('Stock over time, by Depot');
  expect(boardOf('Sales').titles).toContain('Sales by Depot');
});

test('levels by bare names of months are not added up', () => {
  const records = times(6, (i) => [['Jan', 'Feb', 'Mar'][i % 3], i < 3 ? 'A' : 'B', 40 + i]);
  expect(answered('Month:text,Team:text,Headcount', records).titles.join()).not.toContain('Total');
});

test.each([
  ['Office budget 2026 final', 'Pens', 'Ink', 'Budget'],
  ['Next year', 'Rent', 'Fuel', 'Amount'],
  ['Sales team', 'Rent', 'Fuel', 'Amount'],
])('“%s”, with %s and %s for each month, adds up month by month', (name, first, second, what) => {
  const records = times(6, (i) => [i % 2 ? first : second, month(i >> 1), 10 + i]);
  const { figures, chart } = answered('Item:text,Period:date,Value', records, { name });
  expect(figures).toEqual({ Rows: 6, [`Total ${what}`]: 75 });
  expect(Object.values(byKey(chart(`${what} over time`)))).toEqual([21, 25, 29]);
});

test('lost deals are kept out of the headline, and ids and contact details off the board', () => {
  const stages = ['Won', 'Lost', 'Lead', 'Proposal'];
  const records = times(12, (i) => [
    7 * i,
    `buyer${i % 3}@example.com`,
    `+44 20 7946 000${i % 3}`,
    ['Ana', 'Ben', 'Cy'][i % 3],
    stages[i % 4],
    10 ** (i % 4),
  ]);
  const header = 'Deal ID,Buyer:text,Reach:text,Owner:text,Stage:text,Value';
  const { figures, chart, widgets } = answered(header, records);
  expect(figures).toEqual({
    Rows: 12,
    'Won: Total Value': 3,
    'Still open: Total Value': 3300,
    'Lost: Total Value': 30,
  });
  expect(byKey(chart('Value by Owner (Won)'))).toEqual({ Ana: 1, Ben: 1, Cy: 1 });
  expect(chart('Value by Stage').marks).toHaveLength(4);
  expect(widgets.find(({ title }) => title === 'Value by Stage').kind).toBe('bar');
  const used = widgets.flatMap(({ spec, config }) => spec.usedColumns(config));
  expect(new Set(used)).toEqual(new Set(['c4', 'c5', 'c6']));
  expect(widgets.at(-1).config.columns).toEqual(['c4', 'c5', 'c6']);
});

test('a stage is known through its number and its reason', () => {
  const stages = ['1 - Lead', '5 - Closed Won', 'Lost (price)'];
  const records = times(9, (i) => [stages[i % 3], 10 ** (i % 3)]);
  expect(answered('Stage:text,Amount', records).figures).toEqual({
    Rows: 9,
    '5 - Closed Won: Total Amount': 30,
    'Still open: Total Amount': 3,
    'Lost (price): Total Amount': 300,
  });
});

test.each([
  ['Deposit', 'Withdrawal'],
  ['Sale', 'Refund'],
])('a %s and a %s never share a total', (first, second) => {
  const records = times(6, (i) => (i % 2 ? [first, 10] : [second, 1]));
  expect(answered('Type:text,Amount', records).figures).toMatchObject({
    [`${first}: Total Amount`]: 30,
    [`${second}: Total Amount`]: 3,
  });
});

test.each([
  ['Data', 'Balance amount'],
  ['Data', 'Recurring revenue'],
  ['Data', 'Quote:number:currency'],
  ['Stock levels', 'Quantity'],
])('in “%s”, “%s” for each thing and month is a level', (name, column) => {
  const { figures } = answered(`Thing:text,Month:date,${column}`, PRICES, { name });
  expect(Object.values(figures)).toEqual([24, 511, 16]);
});

test('money that changes hands adds up, though each thing has a row for each month', () => {
  const { figures } = answered('Shop:text,Month:date,Income:number:currency', PRICES);
  expect(figures['Total Income']).toBe(6192);
});

test('money of no telling name adds up in a list, and the cost of one never does', () => {
  const records = times(6, (i) => [`R${i % 2}`, 10 + i]);
  expect(answered('Shop:text,Extra:number:currency', records).figures['Total Extra']).toBe(75);
  expect(answered('Shop:text,Unit cost', records).titles.join()).not.toContain('Total');
});

test.each([
  [['Revenue', 'Cost of sales', 'Gross profit'], false],
  [['Revenue', 'Rent', 'Salaries'], false],
  [['Sales', 'Fees', 'Headcount'], false],
  [['Sales', 'Advertising', 'Training'], true],
  [['Revenue', 'Other revenue', 'Fees'], true],
])('whether the lines %j have a sum: %s', (lines, haveSum) => {
  const records = times(9, (i) => [lines[i % 3], month(Math.floor(i / 3)), 10 + i]);
  const { figures } = answered('Line:text,Period:date,Value', records);
  expect(Object.values(figures)).toEqual(haveSum ? [9, 126] : [9, 18, 17, 16]);
});

test.each([
  ['total_deaths', 10, false],
  ['Deaths', 50, false],
  ['Sales', 12, true],
])('whether “%s” that rise for %i periods have a sum: %s', (name, periods, haveSum) => {
  const records = times(2 * periods, (i) => [`Land ${i % 2}`, day(i >> 1), i]);
  const { widgets } = answered(`Country:text,Day:date,${name}`, records);
  expect(JSON.stringify(widgets.map(({ config }) => config)).includes('"sum"')).toBe(haveSum);
});

test('currencies never share a total', () => {
  const records = times(9, (i) => [i % 3 ? 'EUR' : 'JPY', `Shop ${i % 2}`, i % 3 ? 1 : 1000]);
  const { figures, chart } = answered('Currency:text,Shop:text,Amount', records);
  expect(figures).toMatchObject({ 'EUR: Total Amount': 6, 'JPY: Total Amount': 3000 });
  expect(chart('Amount by Shop (EUR)').totals).toEqual([6]);
});

test('scores are averaged, and a category’s number is no measure', () => {
  const records = times(40, (i) => [100 + (i % 7), 1 + (i % 5)]);
  const { figures, chart } = answered('Category,Total score', records);
  expect(figures).toEqual({ Rows: 40, 'Average Total score': 3, 'Median Total score': 3 });
  expect(byKey(chart('Count by Total score'))).toEqual({ 1: 8, 2: 8, 3: 8, 4: 8, 5: 8 });
});

test('a number of no known kind is averaged', () => {
  const { titles } = answered(
    'Origin:text,Horsepower',
    times(30, (i) => [`O${i % 3}`, 90 + (i % 17)]),
  );
  expect(titles).toContain('Average Horsepower by Origin');
  expect(titles.join()).not.toContain('Total');
});

test('an order’s total leads its quantity, and a wait is averaged', () => {
  const records = times(30, (i) => [`R${i % 3}`, 1 + (i % 4), 10 + (i % 11)]);
  expect(answered('Region:text,Qty,Total', records).titles).toContain('Total by Region');
  const { titles } = answered('Team:text,Reopened,Hours to resolve', records);
  expect(titles).toContain('Average Hours to resolve by Team');
});

test('a row of totals is left out on the evidence of its sum, not of its name', () => {
  const shops = (all) => [
    ['North', 10],
    ['South', 30],
    ['All shops', all],
  ];
  expect(answered('Shop:text,Sales', shops(40)).figures).toMatchObject({
    'Excluding All shops: Total Sales': 40,
  });
  expect(answered('Shop:text,Sales', shops(7)).figures).toMatchObject({ 'Total Sales': 47 });
});

test('an order’s total, repeated on each of its lines, is not added up', () => {
  const records = times(40, (i) => [`A-${i >> 1}`, 100 + (i >> 1), 1 + (i % 3)]);
  const { titles } = answered('Order ID:text,Order amount,Quantity', records);
  expect(titles).toContain('Total Quantity');
  expect(titles).not.toContain('Total Order amount');
});

test('a person’s choices overrule the guesses', () => {
  const header = 'Ordered:date,Shipped:date,Region:text,Product:text,Revenue,Weight';
  const records = times(40, (i) => [day(i % 9), day(i % 7), `R${i % 4}`, `P${i % 3}`, i, 2]);
  const wishes = { measure: 'c6', calculation: 'sum', time: 'c2', breakdown: 'c4' };
  const { figures, titles, chart } = answered(header, records, wishes);
  expect(figures['Total Weight']).toBe(80);
  expect(chart('Weight over time').marks).toHaveLength(7);
  expect(titles.find((title) => title.includes(' by '))).toBe('Weight by Product');
  const bare = answered(header, records, { measure: null, time: null, breakdown: null });
  expect(bare.titles).toEqual(['Rows', 'Records']);
});

test('a small table is read whole, and a large one from its first row to its last', () => {
  expect(samplePages(15_000, 6)).toEqual([{ offset: 0, limit: 15_000 }]);
  const pages = samplePages(1_000_000, 8);
  expect([pages[0].offset, pages.at(-1).offset + pages.at(-1).limit]).toEqual([0, 1_000_000]);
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
  const id = fc.constantFrom(undefined, undefined, null, 'c1', 'c2', 'c9');
  const anyWishes = fc.record({
    measure: id,
    calculation: fc.constantFrom(undefined, 'sum', 'mean', 'latest'),
    time: id,
    breakdown: id,
  });
  fc.assert(
    fc.property(
      fc.array(column, { minLength: 1, maxLength: 8 }),
      fc.nat(40),
      anyWishes,
      (specs, count, wishes) => {
        const records = Array.from({ length: count }, (_, i) =>
          specs.map(({ type, spread }) => (spread ? cells[type](i % spread) : null)),
        );
        const dataset = datasetOf(
          specs.map(({ name, type }) => [name, type]),
          records,
        );
        const source = { name: 'Data', columns: dataset.columns, sample: dataset.rows };
        const widgets = starterWidgets(planBoard(source, wishes));
        const [first] = widgets.map((widget) => runWidget(widget, dataset));
        expect(widgets[0].title).toBe('Rows');
        expect(first.results.main.totals).toEqual([count]);

        const covered = widgets.flatMap(({ x, y, w, h }) =>
          Array.from({ length: w * h }, (_, i) => (y + Math.floor(i / w)) * 12 + x + (i % w)),
        );
        expect(covered.toSorted((a, b) => a - b)).toEqual(covered.map((_, index) => index));
        expect(covered.length % 12).toBe(0);
      },
    ),
    { seed: 2, numRuns: 300 },
  );
});
