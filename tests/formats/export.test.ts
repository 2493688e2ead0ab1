import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportBlob, readTable } from '../../src/formats/index.ts';
import { cellsOf, types, zones } from './arbitraries.ts';

function contentOf(columns, rows, timeZone = 'UTC') {
  return {
    name: 'Q1/Q2 <all>',
    columns,
    rowCount: rows.length,
    batches: [rows.slice(0, 2), [], rows.slice(2)],
    timeZone,
  };
}

const names = fc.constantFrom(
  'Name',
  'name',
  '2024',
  '7',
  '__proto__',
  '=A1',
  'a.b',
  'R&D "x"',
  '名前',
  'columns',
);
const tables = fc
  .uniqueArray(fc.record({ name: names, type: types }), {
    selector: ({ name }) => name,
    minLength: 1,
  })
  .chain((columns) => {
    const row = fc.tuple(...columns.map(({ type }) => fc.option(cellsOf[type])));
    return fc.tuple(
      fc.constant(columns),
      fc.array(row.filter((cells) => cells.some((cell) => cell !== null))),
    );
  });

test.each(['xlsx', 'json'])('%s reads back to the same values and types', async (format) => {
  const property = fc.asyncProperty(tables, zones, async ([columns, rows], timeZone) => {
    const table = await readTable(
      await (await exportBlob(format, contentOf(columns, rows, timeZone))).bytes(),
    );
    expect(table.columns.map(({ name, type }) => ({ name, type }))).toEqual(columns);
    expect(table.rows()).toEqual(rows);
    expect(table.questions).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: format === 'xlsx' ? 30 : 200 });
});

test.each(['xlsx', 'json'])(
  '%s keeps formats, padding and a row that looks like a total',
  async (format) => {
    const columns = [
      { name: 'Item', type: 'text' },
      { name: 'Cost', type: 'number', format: { style: 'currency', currency: 'CHF', decimals: 1 } },
    ];
    const rows = [
      [' a\r\n', 1],
      ['b', 2],
      ['Total', 3],
    ];
    const table = await readTable(
      await (await exportBlob(format, contentOf(columns, rows))).bytes(),
    );
    expect([table.columns, table.rows()]).toMatchObject([columns, rows]);
  },
);

test('CSV keeps formula-like text as text, and negative numbers as numbers', async () => {
  const columns = [
    { name: '=A1', type: 'text' },
    { name: 'n', type: 'number' },
  ];
  const rows = [
    ['=1+1', -5],
    ['@x', null],
    ['+1', 0],
    ['-a,"b"', 1],
    ['x;=1', 2],
  ];
  const bytes = await (await exportBlob('csv', contentOf(columns, rows))).bytes();
  expect(Buffer.from(bytes).toString()).toBe(
    `\ufeff'=A1,n\r\n'=1+1,-5\r\n'@x,\r\n'+1,0\r\n"'-a,""b""",1\r\n"x;=1",2\r\n`,
  );
});

test('XLSX refuses what a sheet cannot hold', async () => {
  const columns = [{ name: 'a', type: 'text' }];
  await expect(
    exportBlob('xlsx', { ...contentOf(columns, []), rowCount: 1_048_576 }),
  ).rejects.toThrow(/1,048,575 rows.*CSV/);
  await expect(exportBlob('xlsx', contentOf(columns, [['x'.repeat(40_000)]]))).rejects.toThrow(
    /32,767 characters.*row 2/,
  );
});

test('a workbook from an unknown time zone is refused, not read in another', async () => {
  const content = contentOf([{ name: 'Code', type: 'text' }], [['007']], 'Mars/Base');
  const bytes = await (await exportBlob('xlsx', content)).bytes();
  await expect(readTable(bytes)).rejects.toThrow('time zone "Mars/Base"');
});

test.each([
  ['Europe/Berlin', '2026-03-09T23:30:00.000Z', '2026-03-10T00:30:00+01:00'],
  ['Europe/Berlin', '2026-10-25T00:30:00.000Z', '2026-10-25T02:30:00+02:00'],
  ['Europe/Berlin', '2026-10-25T01:30:00.000Z', '2026-10-25T02:30:00+01:00'],
  ['America/St_Johns', '2026-01-01T00:00:00.250Z', '2025-12-31T20:30:00.250-03:30'],
  ['Europe/Berlin', '1880-01-01T00:00:00.000Z', '1880-01-01T00:00:00.000Z'],
  ['UTC', '2026-03-09T23:30:00.000Z', '2026-03-09T23:30:00.000Z'],
])('CSV in %s writes %s as %s, and leaves text alone', async (timeZone, time, text) => {
  const columns = [
    { name: 'At', type: 'datetime' },
    { name: 'Note', type: 'text' },
  ];
  const blob = await exportBlob('csv', { ...contentOf(columns, [[time, time]]), timeZone });
  expect(await blob.text()).toContain(`\r\n${text},${time}\r\n`);
});
