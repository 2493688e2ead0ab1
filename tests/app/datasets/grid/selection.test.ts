import { expect, test } from 'vitest';
import {
  absenceOf,
  cellAbsenceOf,
  pinAt,
  rangeOf,
  settleSelection,
  spotAfterKey,
  spotAfterTab,
  trackPin,
  type Layout,
} from '../../../../src/app/datasets/grid/selection.ts';

function layoutOf(ids: number[], columnIds = ['c1', 'c2', 'c3']): Layout {
  return {
    rowCount: ids.length,
    columnIds,
    idAt: (row) => ids[row],
    placeOf: (id) => (ids.includes(id) ? ids.indexOf(id) : 'deleted'),
  };
}

const layout = layoutOf([10, 20, 30, 40, 50]);
const selectionOf = (from: number, to = from, within = layout) => ({
  anchor: pinAt({ row: from, column: 1 }, within),
  focus: pinAt({ row: to, column: 2 }, within),
  rowCount: within.rowCount,
});

test.each([
  ['ArrowDown', false, [3, 1]],
  ['ArrowDown', true, [4, 1]],
  ['ArrowUp', true, [0, 1]],
  ['ArrowRight', true, [2, 2]],
  ['Home', false, [2, 0]],
  ['Home', true, [0, 0]],
  ['End', true, [4, 2]],
  ['PageDown', false, [4, 1]],
])('%s, to the edge: %s', (key, toEdge, expected) => {
  const spot = spotAfterKey({ row: 2, column: 1 }, key, { toEdge, pageRows: 20 });
  const { row, column } = pinAt(spot!, layout);
  expect([row, column]).toEqual(expected);
});

test('Tab wraps between rows and stops at the ends', () => {
  expect(spotAfterTab({ row: 0, column: 2 }, 1, layout)).toEqual({ row: 1, column: 0 });
  expect(spotAfterTab({ row: 1, column: 0 }, -1, layout)).toEqual({ row: 0, column: 2 });
  expect(spotAfterTab({ row: 4, column: 2 }, 1, layout)).toEqual({ row: 4, column: 2 });
});

test('a selection that nothing moved keeps its identity', () => {
  const selection = selectionOf(1, 2);
  expect(settleSelection(selection, layout)).toBe(selection);
});

test('a range stays with its rows and columns', () => {
  const moved = layoutOf([5, 10, 20, 25, 30, 40, 50], ['c2', 'c3']);
  const range = rangeOf(settleSelection(selectionOf(1, 2), moved));
  expect(range).toEqual({ top: 2, bottom: 4, left: 0, right: 1 });
});

test('a range whose corner is sorted away shrinks to its active cell', () => {
  const range = rangeOf(settleSelection(selectionOf(0, 1), layoutOf([10, 30, 40, 50, 20])));
  expect(range).toEqual({ top: 0, bottom: 0, left: 1, right: 1 });
});

test('when its row goes, the selection takes no other, unless it deleted the row itself', () => {
  const without30 = layoutOf([10, 20, 40, 50]);
  const settled = settleSelection(selectionOf(2), without30);
  expect(absenceOf(settled.anchor, without30)).toBe('deleted');
  expect(settleSelection(settled, without30)).toBe(settled);
  expect(trackPin(selectionOf(2).anchor, without30).rowId).toBe(30);

  const pin = { ...selectionOf(2).anchor, movesOn: true };
  const deleting = { anchor: pin, focus: pin, rowCount: 5 };
  const { anchor } = settleSelection(settleSelection(deleting, layout), without30);
  expect(anchor).toEqual({ row: 2, rowId: 40, column: 1, columnId: 'c2' });
});

test('when its column goes, the selection takes no other', () => {
  const withoutC2 = layoutOf([10, 20, 30, 40, 50], ['c1', 'c3']);
  const settled = settleSelection(selectionOf(0, 4), withoutC2);
  expect(cellAbsenceOf(settled.anchor, withoutC2)).toBe('column-deleted');
  expect(settleSelection(settled, withoutC2)).toBe(settled);

  const withC4 = layoutOf([10, 20, 30, 40, 50], ['c1', 'c2', 'c4']);
  const range = rangeOf(settleSelection(selectionOf(0, 4), withC4));
  expect(range).toMatchObject({ left: 1, right: 1 });
});

test('a range that loses a corner takes in no neighbour', () => {
  const range = rangeOf(settleSelection(selectionOf(1, 2), layoutOf([10, 20, 40, 50])));
  expect(range).toMatchObject({ top: 1, bottom: 1 });
});

test('a pin waits for its row to load, and for the worker to find it', () => {
  const unloaded = { ...layout, idAt: () => undefined, placeOf: () => undefined };
  expect(settleSelection(selectionOf(3, 3, unloaded), layout).anchor.rowId).toBe(40);
  expect(settleSelection(selectionOf(3), unloaded).anchor).toMatchObject({ row: 3, rowId: 40 });
});
