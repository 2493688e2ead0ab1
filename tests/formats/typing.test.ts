import { describe, expect, test } from 'vitest';
import { compareReadings, readTable, summaryOf, withColumn } from '../../src/formats/index.ts';
import { brief, faultOf } from './support.ts';

const fileOf = (values) => ['k\tv', ...values.map((value) => `x\t${value}`)].join('\n');

describe('values', () => {
  test.each([
    [
      ["1'234.50", 'CHF 12.00', '12.5-', '−3', '１２'],
      [1234.5, 12, -12.5, -3, 12],
    ],
    [
      ['1\u202f234,5 €', '(12,00 €)', '1.000'],
      [1234.5, -12, 1000],
    ],
    [
      ['12,34,567.5', '1.234e-7', '.5', '7%'],
      [1234567.5, 1.234e-7, 0.5, 0.07],
    ],
    [
      ['$1,200', '$950', '$ -', '#DIV/0!'],
      [1200, 950, null, null],
    ],
    [
      ['Yes', 'no', 'WAHR'],
      [true, false, true],
    ],
    [
      ['5 March 2024', 'Mar 6, 2024', '7. März 2024', '08-Mar-24', '2024/3/9', '2024年3月10日'],
      ['05', '06', '07', '08', '09', '10'].map((day) => `2024-03-${day}`),
    ],
    [
      ['3/15/2024 1:05 PM', '3/4/24, 12:00:01 AM'],
      ['2024-03-15T13:05:00.000Z', '2024-03-04T00:00:01.000Z'],
    ],
    [
      ['Tue, 05 Mar 2024 10:00:00 GMT', '2024-03-05 11:00:00+01'],
      Array(2).fill('2024-03-05T10:00:00.000Z'),
    ],
  ])('reads %j', async (written, cells) => {
    expect((await brief(fileOf(written))).rows.map(([, cell]) => cell)).toEqual(cells);
  });

  test.each([
    ['+4915112345678'],
    ['2E10'],
    ['2023-02-29'],
    ['1,2,3'],
    ['10:30'],
    ['2020-W10'],
    ['-'],
  ])('keeps %s as text', async (text) => {
    expect((await brief(fileOf([text, text]))).rows[0]).toEqual(['x', text]);
  });

  test('reads times with no offset on the clocks of a zone', async () => {
    const times = ['2024-07-01 12:00:00', '2024-03-31 02:30', '2024-10-27 02:30'];
    const { rows } = await brief(fileOf(times), { timeZone: 'Europe/Paris' });
    expect(rows.map(([, cell]) => cell.slice(5, 16))).toEqual([
      '07-01T10:00',
      '03-31T01:30',
      '10-27T00:30',
    ]);
  });

  test('remembers how numbers were shown', async () => {
    const { columns } = await readTable('Price;Share;Year\n1,50 €;12,5%;2024');
    expect(columns.map(({ format }) => format)).toEqual([
      { style: 'currency', currency: '€', decimals: 2 },
      { style: 'percent', decimals: 1 },
      { style: 'bare' },
    ]);
  });
});

describe('questions', () => {
  test('asks about 1.234 unless an option or another column settles it', async () => {
    expect(await faultOf(fileOf(['5', '1.234']))).toMatchObject({
      code: 'ambiguous',
      option: 'numberStyle',
      line: 3,
      column: 'v',
      value: '1.234',
    });
    expect((await brief(fileOf(['1.234']), { numberStyle: 'comma' })).rows).toEqual([['x', 1234]]);
    expect((await brief('a;b\n1.234;0,5')).rows).toEqual([[1234, 0.5]]);
  });

  test('lets the values overrule a remembered date order', async () => {
    const { rows } = await brief('a,b\n03/04/2024,03/04/2024\n05/06/2024,12/31/2024', {
      dateOrder: 'dmy',
    });
    expect(rows[0]).toEqual(['2024-04-03', '2024-03-04']);
    expect((await brief(fileOf(['24/03/09']), { dateOrder: 'ymd' })).rows[0][1]).toBe('2024-03-09');
  });

  test('asks about an encoding that is not Western', async () => {
    const bytes = Uint8Array.from([...Buffer.from('City\n'), 0xcc, 0xee, 0xf1, 0xea, 0xe2, 0xe0]);
    expect(await faultOf(bytes)).toMatchObject({ option: 'encoding' });
    expect((await brief(bytes, { encoding: 'windows-1251' })).rows).toEqual([['Москва']]);
  });
});

describe('the preview', () => {
  test('offers to convert anyway, and says what that does', async () => {
    const table = await readTable(fileOf(['1', '2', 'soon', '4']));
    const misfits = { count: 1, examples: [{ line: 4, value: 'soon' }] };
    expect(table.columns[1]).toMatchObject({ type: 'text', nearly: { type: 'number', misfits } });
    expect(structuredClone(summaryOf(table)).rowCount).toBe(4);

    const options = withColumn(
      { columns: [{ source: 'k', omit: true }] },
      { source: 'v', type: 'number', name: 'Qty' },
    );
    const converted = await table.reread(options);
    expect(converted.rows()).toEqual([[1], [2], [null], [4]]);
    expect(converted.columns).toMatchObject([{ name: 'Qty', misfits }]);
    expect(compareReadings(table, converted)).toMatchObject({
      columnsLost: ['k'],
      changed: [{ name: 'Qty', example: { line: 2, before: '1', after: 1 } }],
    });
  });

  test('offers dates for serials, and warns of lost zeros', async () => {
    const table = await readTable('Date,Zip\n45355,00731');
    expect(table.columns[0]).toMatchObject({ type: 'number', nearly: { type: 'date' } });
    expect(table.columns[1].conversions.number.lossy.count).toBe(1);
    const dated = await table.reread({ columns: [{ source: 'Date', type: 'date' }] });
    expect(dated.rows()).toEqual([['2024-03-04', '00731']]);
  });

  test('reports progress that only rises', async () => {
    const seen = [];
    await readTable(`a\n${'{"a":1}\n'.repeat(40_000)}`.slice(2), {}, (fraction) =>
      seen.push(fraction),
    );
    expect(seen.length).toBeGreaterThan(3);
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
    expect(seen.at(-1)).toBe(1);
  });
});

describe("by a dataset's types", () => {
  const known = [
    { name: 'Code', type: 'text' },
    { name: 'Done', type: 'boolean' },
    { name: 'Day', type: 'date' },
  ];

  test('keeps text exactly', async () => {
    expect(await brief('code,Done,Day\n1.50,1,N/A\nN/A,0,2024-03-09', { known })).toMatchObject({
      columns: 'Code:text|Done:boolean|Day:date',
      rows: [
        ['1.50', true, null],
        ['N/A', false, '2024-03-09'],
      ],
    });
    expect((await brief('{"Code":1.50}', { known })).rows).toEqual([['1.5']]);
  });

  test.each(['soon', '2024-03-09 10:00'])('refuses %s by line and column', async (value) => {
    const fault = await faultOf(`Code,Day\na,2024-03-09\n\nb,${value}`, { known });
    expect(fault).toMatchObject({ code: 'misfit', line: 4, column: 'Day', value });
  });
});

describe('values that look like something else', () => {
  test('network addresses stay text, and billions with the same points are numbers', async () => {
    const read = async (...values) => (await brief(fileOf(values))).rows.map(([, cell]) => cell);
    expect(await read('192.168.100.200', '10.100.100.101')).toEqual([
      '192.168.100.200',
      '10.100.100.101',
    ]);
    expect(await read('192.168.100.200', '3.500.100.900')).toEqual([192168100200, 3500100900]);
  });

  test('days running with a short year first are asked about', async () => {
    const file = fileOf(['24-01-15', '24-01-16', '24-01-17']);
    expect((await faultOf(file)).message).toMatch(/15 January 2024 \(year first\).*ymd/);
    expect((await brief(file, { dateOrder: 'ymd' })).rows[0][1]).toBe('2024-01-15');
    expect((await brief(file, { dateOrder: 'dmy' })).rows[0][1]).toBe('2015-01-24');
    const yearEnds = fileOf(['31/12/21', '31/12/22', '31/12/23']);
    expect((await brief(yearEnds)).rows[0][1]).toBe('2021-12-31');
  });

  test('a totals row is known though its shares were rounded', async () => {
    const { rows } = await brief('Item,Sold,Share\na,1,33%\nb,1,33%\nc,1,33%\nTotal,3,100%');
    expect(rows.map(([item]) => item)).toEqual(['a', 'b', 'c']);
  });
});

test.each([
  ['year', '1850\n2000', { style: 'bare' }],
  ['Year built', '1995\nn/a\n1780', { style: 'bare' }],
  ['Yearly cost', '1850\n2000', undefined],
  ['Year', '12000\n1850', undefined],
])('“%s” is shown without grouping only if it holds years', async (name, values, format) => {
  expect((await readTable(`${name}\n${values}\n`)).columns[0].format).toEqual(format);
});
