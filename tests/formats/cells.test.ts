import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRange, writeRange } from '../../src/formats/clipboard.ts';
import { editableText, localeContext, parseCell, planRetyping } from '../../src/formats/index.ts';
import { cellsOf, types, zones } from './arbitraries.ts';

const german = localeContext('Europe/Berlin', 'de-DE');
const american = localeContext('America/New_York', 'en-US');

test.each([
  ['1.234', 'number', german, 1234],
  ['1.234', 'number', american, 1.234],
  ['1.5', 'number', german, 1.5],
  ['50k', 'number', german, 50_000],
  ['2.000', 'number', american, 2],
  ['3/4/2024', 'date', german, '2024-04-03'],
  ['3/4/2024', 'date', american, '2024-03-04'],
  ['2024-07-01 12:00', 'datetime', german, '2024-07-01T10:00:00.000Z'],
  [' y ', 'boolean', german, true],
  ['N/A', 'number', german, null],
  ['N/A', 'text', german, 'N/A'],
])('reads %s typed into a %s cell', (text, type, context, cell) => {
  expect(parseCell(text, { type }, context)).toEqual({ ok: true, cell });
});

test.each([
  ['soon', 'number', /"soon" is not a number/],
  ['2024-02-30', 'date', /not a date/],
  ['3/4/2024', 'date', /3 April 2024.*4 March 2024/],
  ['x'.repeat(100_001), 'text', /100,000 characters/],
])('says why a value does not fit (%#)', (text, type, reason) => {
  expect(parseCell(text, { type }, { timeZone: 'UTC' }).reason).toMatch(reason);
});

test('copied cells paste back unchanged', () => {
  const format = fc.constantFrom(undefined, { style: 'percent' });
  const ranges = fc
    .array(fc.record({ type: types, format }), { minLength: 1, maxLength: 3 })
    .chain((columns) => {
      const row = fc.tuple(...columns.map(({ type }) => fc.option(cellsOf[type])));
      return fc.tuple(fc.constant(columns), fc.array(row, { minLength: 1, maxLength: 3 }));
    });
  const property = fc.property(
    ranges,
    zones,
    fc.constantFrom('de', 'en', 'ja'),
    ([columns, rows], zone, locale) => {
      const context = localeContext(zone, locale);
      const pasted = parseRange(writeRange(rows, columns, context));
      expect(
        pasted.map((row) =>
          row.map((text, index) => parseCell(text, columns[index], context).cell),
        ),
      ).toEqual(rows);
    },
  );
  fc.assert(property, { seed: 11, numRuns: 500 });
});

test('15 in a percent column is 15%', () => {
  const column = { type: 'number', format: { style: 'percent' } };
  expect(parseCell('15', column, american)).toEqual({ ok: true, cell: 0.15 });
});

test('shows a percentage as one, and guards formulas on the clipboard', () => {
  expect(editableText(0.075, { type: 'number', format: { style: 'percent' } }, german)).toBe(
    '7,5%',
  );
  expect(writeRange([['=A1', -1]], [{ type: 'text' }, { type: 'number' }], german)).toBe(
    "'=A1\t-1",
  );
});

test("reads a spreadsheet's range as a rectangle", () => {
  expect(parseRange('a\t"b\r\nc"\r\n\r\nd\r\n')).toEqual([
    ['a', 'b\nc'],
    ['', ''],
    ['d', ''],
  ]);
  expect(parseRange('"open\tx')).toEqual([['"open', 'x']]);
});

test.each([
  ['text', ['1.000', '2,5', 'x', null], 'number', [1000, 2.5, null, null], 1, 0],
  ['datetime', ['2024-07-01T23:00:00.000Z'], 'date', ['2024-07-02'], 0, 1],
  ['date', ['2024-07-02'], 'datetime', ['2024-07-01T22:00:00.000Z'], 0, 0],
  ['boolean', [true, false], 'number', [1, 0], 0, 0],
  ['number', [1, 2], 'boolean', [true, null], 1, 0],
  ['number', [1.5], 'text', ['1.5'], 0, 0],
])('retypes %s cells %j as %s', (from, cells, to, converted, misfits, lossy) => {
  const plan = planRetyping(cells, { name: 'a', type: from }, to, { timeZone: 'Europe/Berlin' });
  expect([cells.map(plan.convert), plan.misfits.count, plan.lossy.count]).toEqual([
    converted,
    misfits,
    lossy,
  ]);
});

test('asks before retyping ambiguous text', () => {
  const plan = planRetyping(['03/04/2024'], { name: 'a', type: 'text' }, 'date', {
    timeZone: 'UTC',
  });
  expect(plan.question.option).toBe('dateOrder');
});

test('a change of type keeps a format, or takes the one that the text shows', () => {
  const formatOf = (cells, column, type) =>
    planRetyping(cells, { name: 'a', ...column }, type, { timeZone: 'UTC' }).format;
  const euros = { style: 'currency', currency: '€', decimals: 2 };
  expect(formatOf([5], { type: 'number', format: euros }, 'text')).toEqual(euros);
  expect(formatOf(['5'], { type: 'text', format: euros }, 'number')).toEqual(euros);
  expect(formatOf(['€5.50'], { type: 'text' }, 'number')).toEqual(euros);
});
