import { describe, expect, test } from 'vitest';
import {
  assertOptionsApply,
  forNextFile,
  misfitsCsv,
  readTable,
  withCorrection,
  withEvidentReshaping,
  withRow,
} from '../../src/formats/index.ts';
import { fromWritten } from '../../src/formats/written-options.ts';
import { brief, faultOf, sheetOf, workbookOf } from './support.ts';

const file = (name, text) => ({ name, bytes: new TextEncoder().encode(text) });

/** As the preview reads a file that is dropped on it. */
async function dropped(input, options = {}) {
  const table = await readTable(input, options);
  return table.reread(withEvidentReshaping(options, table));
}

const BUDGET = `Budget 2026

Department,Item,Jan,Feb,Mar,Q1,Total
Sales,Salaries,100,110,120,330,330
,Travel,10,,30,40,40
Sales subtotal,,110,110,150,370,370
Operations,Rent,50,50,50,150,150
,Fuel,5,6,7,18,18
Grand total,,165,166,207,538,538
Source: finance
`;

describe('periods across', () => {
  test('become a trend in one drop, and again next year', async () => {
    const table = await dropped(BUDGET);
    expect(table.columns.map(({ name }) => name)).toEqual([
      'Department',
      'Item',
      'Period',
      'Value',
    ]);
    expect(table.questions).toEqual([]);
    expect(table.rows().reduce((sum, row) => sum + row[3], 0)).toBe(538);
    expect(table.rows()[4]).toEqual(['Sales', 'Travel', '2026-03-01', 30]);
    expect(table.line(4)).toBe(5);
    expect(table.notices.at(-1).message).toMatch(/Left out "Q1" and "Total"/);

    const next = await readTable(BUDGET.replace('2026', '2027'), forNextFile(table.options));
    expect(next.rows()[0]).toEqual(['Sales', 'Salaries', '2027-01-01', 100]);
  });

  test('stay columns unless asked', async () => {
    expect((await brief(BUDGET)).columns).toMatch(/Jan:number/);
  });

  test.each([
    ['1999 [YR1999],2000 [YR2000]', '1999-01-01 2000-01-01'],
    ['FY24,FY25', '2024-01-01 2025-01-01'],
    ['2023/24,2024/25', '2023-01-01 2024-01-01'],
    ['Q4 2024,2025-Q1', '2024-10-01 2025-01-01'],
    ['Dec-24,Jan-25', '2024-12-01 2025-01-01'],
    ['2024M12,2025-01', '2024-12-01 2025-01-01'],
    ['Dezember,Januar', '2030-12-01 2031-01-01'],
    ['Feb,Mär', '2030-02-01 2030-03-01'],
    ['styczeń,luty', '2030-01-01 2030-02-01'],
    ['Q2,Q3', '2030-04-01 2030-07-01'],
    ['1/12/20,1/13/20', '2020-01-12 2020-01-13'],
  ])('are read from %s', async (names, days) => {
    const { rows } = await brief(`Shop,${names}\nQuay,7,5\nMill,..,\n`, {
      unpivot: true,
      year: 2030,
    });
    expect(rows).toEqual(days.split(' ').map((day, at) => ['Quay', day, [7, 5][at]]));
  });

  test.each([',', '.'])('take 1%s000 for a thousand only if their totals show it', async (mark) => {
    const sheet = (fuel) =>
      `Item;2024;2025;Total\nRent;1,000;2,000;3,000\n${fuel}\n`.replaceAll(',', mark);
    const { rows } = await brief(sheet('Fuel;600;500;1,100'), { unpivot: true });
    expect(rows.map((row) => row.at(-1))).toEqual([1000, 2000, 600, 500]);
    expect(await faultOf(sheet('Fuel;6;5;11'), { unpivot: true })).toMatchObject({
      option: 'numberStyle',
    });
  });

  test.each([
    [
      'a margin under the profit',
      'Goods,900,800\nWork,100,150\nTotal sales,1000,950\nWages,400,400\nRent,90,90\nTotal costs,490,490\nNet profit,510,460\nMargin,51%,48%',
      2930,
    ],
    [
      'a sum above and a mean below',
      'All costs,33,36\nRent,10,11\nFuel,3,4\nWages,20,21\n\nAverage,11,12',
      69,
    ],
  ])('come without %s', async (_, lines, sum) => {
    const table = await readTable(`Item,2024,2025\n${lines}\n`, { unpivot: true });
    expect(table.rows().reduce((total, row) => total + row[2], 0)).toBe(sum);
    expect(table.columns[2].format).toBeUndefined();
  });

  test('keep their measures apart', async () => {
    const text = 'Item,Jan,,Feb,\n,Plan,Actual,Plan,Actual\nRent,50,51,60,\nFuel,5,4,6,9\n';
    const { columns, rows } = await brief(text, { unpivot: true, year: 2026 });
    expect(columns).toBe('Item:text|Period:date|Plan:number|Actual:number');
    expect(rows.slice(0, 2)).toEqual([
      ['Rent', '2026-01-01', 50, 51],
      ['Rent', '2026-02-01', 60, null],
    ]);
  });

  test('ask for a year or an order that the file does not give', async () => {
    const text = 'Item,Jan,Feb,Mar\nRent,50,51,60\n';
    expect(await faultOf(text, { unpivot: true })).toMatchObject({ option: 'year' });
    expect((await dropped([file('Plan 2025.csv', text)])).rows()[0][1]).toBe('2025-01-01');
    const days = 'Item,01/02/2025,01/03/2025\nRent,50,51\n';
    expect(await faultOf(days, { unpivot: true })).toMatchObject({ option: 'dateOrder' });
  });

  test('do not give the next file a year that was chosen for this one', async () => {
    const text = 'Item,Jan,Feb,Mar\nRent,50,51,60\n';
    const next = forNextFile({ unpivot: true, year: 2025 });
    expect(await faultOf(text, next)).toMatchObject({ option: 'year' });
    expect((await dropped([file('Plan 2026.csv', text)], next)).rows()[0][1]).toBe('2026-01-01');
  });

  test.each([
    ['a survey', 'Id,Q1,Q2,Q3,Q4\nA,1,5,2,2\nB,4,4,1,3\n', {}],
    ['a rota', 'Day,Jan,May,June\nMon,in,out,in\nTue,out,in,in\n', {}],
    ['a dataset that has them', BUDGET, { known: [{ name: 'Jan', type: 'number' }] }],
  ])('are not evident in %s', async (_, text, options) => {
    expect((await dropped(text, options)).options.unpivot).toBeUndefined();
  });

  test('cannot be asked of a file that has none', async () => {
    const table = await readTable('a,b\n1,2\n', { unpivot: true });
    expect(() => assertOptionsApply(table)).toThrow(/No column is named for a year/);
  });
});

test('filling down is evident for groups, and only offered for other blanks', async () => {
  const text = 'Region,Shop,Note,Sales\nNorth,Quay,late,1\n,Mill,,5\nSouth,Dock,,9\n,Hill,,2\n';
  expect((await readTable(text)).reshaping.fillDown).toEqual([
    { source: 'Region', blanks: 2, evident: true },
    { source: 'Note', blanks: 3, evident: false },
  ]);
  const gappy = 'Region,Shop\nNorth,Quay\nNorth,Mill\n,Dock\nSouth,Hill\n';
  expect((await dropped(gappy)).rows()[2]).toEqual([null, 'Dock']);
});

describe('the sheet as saved', () => {
  test('gives the fate of each row', async () => {
    const table = await readTable(BUDGET, fromWritten({ leaveOut: ['5'], putBack: ['9'] }));
    expect(table.saved).toEqual([{ rowCount: 9 }]);
    expect(
      table
        .savedRows()
        .map(({ line, fate }) => `${line} ${fate}`)
        .join(),
    ).toBe('1 title,3 header,4 data,5 left-out,6 total,7 data,8 data,9 data,10 note');
    expect(table.rows().map((row) => row[2])).toEqual([100, 50, 5, 165]);
  });

  test('a row that was left out is found again by its words, not its line', async () => {
    const table = await readTable('Area,People\nWorld,90\nPeru,3\nChad,2\n');
    const options = forNextFile(withRow({}, table.savedRows()[1], false));
    const next = await brief('Area,People\nPeru,4\nWorld,95\nChad,2\n', options);
    expect(next.rows.flat()).toEqual(['Peru', 4, 'Chad', 2]);
    expect(next.notices).toEqual(['chosen-rows']);
  });

  test.each([
    ['again', '1003,Kim,998', [1005]],
    ['not mistaken for another', '1004,Kim,12', [1004, 1005]],
  ])('an order that was left out is found by its number: %s', async (_, line, kept) => {
    const table = await readTable('Order,Rep,Amount\n1002,Jo,7\n1003,Kim,999\n');
    const options = forNextFile(withRow({}, table.savedRows()[2], false));
    const next = await brief(`Order,Rep,Amount\n${line}\n1005,Jo,9\n`, options);
    expect(next.rows.map(([order]) => order)).toEqual(kept);
  });

  test('a second table is chosen by its header', async () => {
    const text = 'Day,Users\n2025-03-01,40\n2025-03-02,52\n\nChannel,Visits\nMail,9\nWeb,4\n';
    const row = (await readTable(text)).savedRows().find(({ fate }) => fate === 'other-table');
    expect((await brief(text, { headerRow: row.line })).rows.flat()).toEqual(['Mail', 9, 'Web', 4]);
  });
});

describe('values that do not fit', () => {
  test('are all listed', async () => {
    const lines = Array.from({ length: 80 }, (_, at) => `r${at},${at % 10 ? at : '=x'}`);
    const misfits = (await readTable(`Name,Count\n${lines.join('\n')}`)).misfits();
    expect(misfits.map(({ line }) => line)).toEqual([2, 12, 22, 32, 42, 52, 62, 72]);
    expect(misfitsCsv(misfits.slice(0, 1))).toBe(
      "Row,Column,Value,Expected\r\n2,Count,'=x,a number\r\n",
    );
  });

  test.each([
    ['a reshaped sheet', 'Item,2023,2024,2025\nRent,5,6o,7\nFuel,1,2,4\n'],
    ['one line of JSON', '[{"n":5},{"n":"6o"},{"n":7},{"n":1},{"n":2},{"n":4}]'],
    ['a stack', [file('a', 'n\n5\n'), file('b', 'n\n6o\n7\n1\n2\n4\n')]],
  ])('are corrected in %s, for this file alone', async (_, input) => {
    const table = await dropped(input);
    const options = withCorrection(table.options, table.misfits()[0], '60');
    const mended = await table.reread(options);
    expect(mended.rows().map((row) => row.at(-1))).toEqual([5, 60, 7, 1, 2, 4]);
    expect(mended.misfits()).toEqual([]);
    expect(forNextFile(options).corrections).toBeUndefined();
  });
});

describe('stacking', () => {
  test('takes the like sheets of a workbook, each without its total', async () => {
    const book = await workbookOf({
      About: sheetOf([['Kept by the depots themselves']]),
      Lyon: sheetOf([
        ['Item', 'Kg'],
        ['Tea', 4],
        ['Jam', 6],
        ['Total', 10],
      ]),
      Empty: '',
      Metz: sheetOf([
        ['kg', 'Item', 'Note'],
        [3, 'Tea', 'late'],
      ]),
    });
    const table = await readTable(book, { sheets: 'all', stackColumn: 'Depot' });
    expect(table.columns.map(({ name }) => name)).toEqual(['Depot', 'Item', 'Kg', 'Note']);
    expect(table.rows()).toEqual([
      ['Lyon', 'Tea', 4, null],
      ['Lyon', 'Jam', 6, null],
      ['Metz', 'Tea', 3, 'late'],
    ]);
    expect(table.notices[0].message).toMatch(/Left out "About"/);
    expect(table.savedRows(3, 4, 'Lyon')).toMatchObject([{ sheet: 'Lyon', fate: 'total' }]);
  });

  test('dates each file by its own name, and names the file that is at fault', async () => {
    const plan = (year) => file(`${year} plan.csv`, 'Item;Jan;Feb;Mar\nRent;1;;\nFuel;;2;4\n');
    const table = await dropped([plan(2025), plan(2026)]);
    expect(table.rows()[3]).toEqual(['2026 plan', 'Rent', '2026-01-01', 1]);
    expect((await faultOf([plan(2025), file('b.csv', 'a\n"x')])).message).toMatch(/^b: A quote/);
  });
});
