import { expect, test } from 'vitest';
import { readTable } from '../../src/formats/index.ts';
import { brief, faultOf, workbookOf } from './support.ts';

const text = (value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
const number = (value, style = 0) => `<c s="${style}"><v>${value}</v></c>`;
const row = (...cells) => `<row>${cells.join('')}</row>`;

test('joins rich text, without its pronunciation guides', async () => {
  const strings =
    '<si><r><rPr><b/></rPr><t>R&amp;D </t></r><r><t>&#x1F600;_x000A_x</t></r></si>' +
    '<si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>';
  const shared = (index) => `<x:row><x:c t="s"><x:v>${index}</x:v></x:c></x:row>`;
  const file = await workbookOf({ A: row(text('Name')) + shared(0) + shared(1) }, { strings });
  expect((await brief(file)).rows).toEqual([['R&D 😀\nx'], ['東京']]);
});

test.each([
  ['[$-407]d/\\ mmmm\\ yyyy;@', 45351, '2024-02-29', undefined],
  [31, 45351, '2024-02-29', undefined],
  [14, 59, '1900-02-28', undefined],
  ['h:mm AM/PM', 0.4375, '10:30:00', undefined],
  ['[h]:mm', 1.5, 129_600, { style: 'duration' }],
  ['00000', 731, '00731', undefined],
  ['0 "days"', 3, 3, undefined],
  ['[Red]0.00E+00', 1.234, 1.234, undefined],
  ['0.00', '372.71999999999991', 372.72, undefined],
  ['0.00', '0.33333333333333331', 1 / 3, undefined],
  [10, 0.125, 0.125, { style: 'percent', decimals: 2 }],
  ['#,##0.00\\ [$€-407]', 5, 5, { style: 'currency', currency: '€', decimals: 2 }],
  ['_("$"* #,##0_);_("$"* \\(#,##0\\)', 5, 5, { style: 'currency', currency: '$', decimals: 0 }],
])('reads a number in the format %s', async (code, value, cell, format) => {
  const file = await workbookOf({ A: row(text('v')) + row(number(value, 1)) }, { formats: [code] });
  const table = await readTable(file);
  expect([table.rows(), table.columns[0].format]).toEqual([[[cell]], format]);
});

test('passes over empty and cover sheets, and offers them all', async () => {
  const data =
    row(text('a'), text('b')) + `<row r="7"><c r="B7"><v>2</v></c><c><f>A1</f></c></row>`;
  const table = await readTable(
    await workbookOf({ Empty: '', About: row(text('Read me first')), Data: data }),
  );
  expect(table.detected).toMatchObject({ sheet: 'Data', sheets: { length: 3 } });
  expect([table.rows(), table.line(0)]).toEqual([[[null, 2]], 7]);
  expect(table.notices.map(({ code }) => code)).toEqual(['other-sheets', 'uncalculated']);
  expect((await table.reread({ sheet: 'About' })).columns[0].name).toBe('Read me first');
});

test('a chosen sheet that is empty is named, since the file is not', async () => {
  const file = await workbookOf({ Data: '<row><c><v>1</v></c></row>', Spare: '' });
  const { message } = await faultOf(file, { sheet: 'Spare' });
  expect(message).toContain('The sheet "Spare" is empty.');
});
