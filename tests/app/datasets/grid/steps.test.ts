import { expect, test } from 'vitest';
import {
  checkEditSize,
  clearStep,
  editOf,
  pasteRange,
  pasteStep,
} from '../../../../src/app/datasets/grid/steps.ts';
import type { Column } from '../../../../src/model/column.ts';
import type { Row } from '../../../../src/model/row.ts';

const columns: Column[] = [
  { id: 'c1', name: 'Item', type: 'text' },
  { id: 'c2', name: 'Price', type: 'number' },
  { id: 'c3', name: 'Double', type: 'number', formula: '[c2] * 2' },
];
const rows: Row[] = [
  [1, { c1: 'Apples', c2: 2, c3: 4 }],
  [2, { c1: 'Pears' }],
];

function paste(block: string[][], top: number, left: number, bottom = top, right = left) {
  const range = pasteRange(block, { top, left, bottom, right });
  let lastId = 100;
  const context = { timeZone: 'UTC' };
  const newRowId = () => ++lastId;
  return editOf(pasteStep({ block, range, rows: rows.slice(top), columns, context, newRowId }));
}

test('a paste writes the cells that differ, and adds rows past the end', () => {
  expect(
    paste(
      [
        ['Pears', '1,250.5'],
        ['Figs', ''],
      ],
      1,
      0,
    ),
  ).toEqual({
    patch: [[2, { c2: 1250.5 }]],
    add: [[101, { c1: 'Figs' }]],
    remove: [],
  });
});

test('a block repeats over a selection that it tiles', () => {
  expect(paste([['7']], 0, 1, 1, 1).patch).toEqual([
    [1, { c2: 7 }],
    [2, { c2: 7 }],
  ]);
  const range = pasteRange([['a'], ['b']], { top: 0, left: 0, bottom: 2, right: 0 });
  expect(range.bottom).toBe(1);
});

test('computed columns are passed over', () => {
  expect(paste([['3', 'anything']], 0, 1).patch).toEqual([[1, { c2: 3 }]]);
  expect(editOf(clearStep(rows, columns.slice(1))).patch).toEqual([[1, { c2: null }]]);
});

test('what cannot be pasted is refused with its cause', () => {
  expect(() => paste([['1'], ['lots']], 0, 1)).toThrow(/^Row 2, Price: .lots. is not a number/);
  expect(() => paste([['1', '2', '3']], 0, 1)).toThrow('3 columns, and there is room for 2');
  expect(() => paste([['1']], 0, 2)).toThrow('computed column');
  expect(() => checkEditSize(50_001)).toThrow('at most 50,000 rows');
});
