import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layoutRows } from '../../../src/app/boards/layout.ts';
import { wallPages } from '../../../src/app/wall/pages.ts';

function pagesOf(places: Record<string, number[]>, orientation = 'landscape') {
  const widgets = Object.entries(places).map(([id, [x, y, w, h]]) => ({ id, x, y, w, h }));
  return wallPages(widgets, orientation).map((page) =>
    Object.fromEntries(page.map(({ id, x, y, w, h }) => [id, [x, y, w, h]])),
  );
}

test('a board that fills its grid is left as it is', () => {
  const board = { a: [0, 0, 4, 3], b: [4, 0, 8, 3], c: [0, 3, 12, 17] };
  expect(pagesOf(board)).toEqual([board]);
  expect(pagesOf({})).toEqual([{}]);
});

test('widgets grow into empty cells', () => {
  expect(pagesOf({ a: [2, 0, 3, 3], b: [5, 0, 3, 6] })).toEqual([
    { a: [0, 0, 5, 6], b: [5, 0, 7, 6] },
  ]);
});

test('a tall board is cut into even pages, between its widgets', () => {
  const board = { a: [0, 0, 12, 6], b: [0, 6, 12, 6], c: [0, 12, 12, 6], d: [0, 18, 12, 6] };
  expect(pagesOf(board)).toEqual([
    { a: [0, 0, 12, 6], b: [0, 6, 12, 6] },
    { c: [0, 0, 12, 6], d: [0, 6, 12, 6] },
  ]);
});

test('in portrait, figures go two abreast and charts take the whole width', () => {
  const board = { a: [0, 0, 4, 3], b: [4, 0, 4, 3], c: [8, 0, 4, 3], d: [0, 3, 4, 6] };
  expect(pagesOf(board, 'portrait')).toEqual([
    { a: [0, 0, 6, 3], b: [6, 0, 6, 3], c: [0, 3, 12, 3], d: [0, 6, 12, 6] },
  ]);
});

test('any board shows each widget once, inside a page of bounded height, with no overlap', () => {
  const between = (min: number, max: number) => fc.integer({ min, max });
  const place = fc.record({
    x: between(0, 11),
    y: between(0, 60),
    w: between(1, 12),
    h: between(1, 45),
  });
  const shape = fc.constantFrom(['landscape', 20], ['portrait', 36]);

  const property = fc.property(
    fc.array(place, { maxLength: 15 }),
    shape,
    (places, [orientation, mostRows]) => {
      const widgets = places.map((it, index) => ({ ...it, id: String(index) }));
      const pages = wallPages(widgets, orientation);
      expect(pages.flat()).toHaveLength(widgets.length);
      expect(new Set(pages.flat().map(({ id }) => id)).size).toBe(widgets.length);
      for (const page of pages) {
        expect(layoutRows(page)).toBeLessThanOrEqual(mostRows);
        expect(page.filter(({ x, w }) => x < 0 || x + w > 12)).toEqual([]);
        const cells = page.flatMap(({ x, y, w, h }) =>
          Array.from(
            { length: w * h },
            (_, cell) => (y + Math.floor(cell / w)) * 12 + x + (cell % w),
          ),
        );
        expect(new Set(cells).size).toBe(cells.length);
      }
    },
  );
  fc.assert(property, { seed: 1 });
});
