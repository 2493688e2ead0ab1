import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  afterScroll,
  MAX_BOX_HEIGHT,
  positionAt,
} from '../../../../src/app/datasets/grid/scaled-scroll.ts';

const viewHeight = 700;
const huge = { listHeight: 2_000_000 * 32, viewHeight };
const TOP = { scrollTop: 0, shift: 0 };
const listTop = ({ scrollTop, shift }) => scrollTop + shift;

test('a list that fits a box is not shifted', () => {
  const extent = { listHeight: 100_000 * 32, viewHeight };
  expect(afterScroll(TOP, 1_500_000, extent)).toEqual({ scrollTop: 1_500_000, shift: 0 });
  expect(positionAt(1_500_000, extent)).toEqual({ scrollTop: 1_500_000, shift: 0 });
  expect(positionAt(500, { listHeight: 96, viewHeight })).toEqual(TOP);
});

test('the scroll bar spans the whole of 2,000,000 rows', () => {
  const travel = MAX_BOX_HEIGHT - viewHeight;
  const end = afterScroll(TOP, travel, huge);
  expect(listTop(end)).toBe(huge.listHeight - viewHeight);
  expect(listTop(afterScroll(end, travel / 2, huge))).toBe((huge.listHeight - viewHeight) / 2);
  expect(afterScroll(end, 0, huge)).toEqual(TOP);
});

test('any pixel can be shown, and a wheel moves on from it pixel for pixel', () => {
  const cases = fc
    .integer({ min: MAX_BOX_HEIGHT - 1000, max: huge.listHeight })
    .chain((listHeight) =>
      fc.tuple(
        fc.constant(listHeight),
        fc.integer({ min: 0, max: listHeight - viewHeight }),
        fc.integer({ min: -2000, max: 2000 }),
      ),
    );
  const property = fc.property(cases, ([listHeight, top, step]) => {
    const extent = { listHeight, viewHeight };
    const position = positionAt(top, extent);
    expect(listTop(position)).toBe(top);

    const travel = Math.min(listHeight, MAX_BOX_HEIGHT) - viewHeight;
    const scrollTop = Math.max(0, Math.min(position.scrollTop + step, travel));
    const wanted = Math.max(0, Math.min(top + step, listHeight - viewHeight));
    expect(listTop(afterScroll(position, scrollTop, extent))).toBe(wanted);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a list that shrinks is not shifted past its end', () => {
  const middle = positionAt(30_000_000, huge);
  const shrunk = { listHeight: MAX_BOX_HEIGHT + 320, viewHeight };
  expect(afterScroll(middle, middle.scrollTop, shrunk).shift).toBe(320);
});
