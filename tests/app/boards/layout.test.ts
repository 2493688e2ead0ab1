import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  freePlace,
  moveByStep,
  overlap,
  resizeByStep,
} from '../../../src/app/boards/editing/arrange.ts';
import { resolveLayout, type Placed } from '../../../src/app/boards/layout.ts';

const SEEDED = { seed: 4, numRuns: 300 };
const between = (min: number, max: number) => fc.integer({ min, max });
const sizes = { w: between(1, 12), h: between(1, 6) };
/** Crowded, and some over the right edge, as a move and a resize at the same time leave them. */
const boards = fc
  .array(fc.record({ x: between(0, 11), y: between(0, 8), ...sizes }), {
    minLength: 1,
    maxLength: 14,
  })
  .map((places) => places.map((place, index) => ({ ...place, id: `w${index}` })));

const byId = (layout: Placed[], id: string) => layout.find((item) => item.id === id)!;
const overlaps = (layout: Placed[]) =>
  layout.filter((a) => layout.some((b) => a !== b && overlap(a, b)));

describe('resolving any stored positions', () => {
  test('keeps every widget on the board, at its size, clear of the others and resting on one', () => {
    fc.assert(
      fc.property(boards, (stored) => {
        const layout = resolveLayout(stored);
        expect(overlaps(layout)).toEqual([]);
        for (const { id, x, w, h } of stored) {
          const item = byId(layout, id);
          expect(item).toMatchObject({ x: Math.min(x, 12 - w), w, h });
          const raised = { ...item, y: item.y - 1 };
          expect(
            item.y === 0 || layout.some((other) => other !== item && overlap(other, raised)),
          ).toBe(true);
        }
      }),
      SEEDED,
    );
  });

  test('gives one result whatever order they arrived in, and leaves that as it is', () => {
    const shuffled = boards.chain((stored) =>
      fc.tuple(fc.constant(stored), fc.shuffledSubarray(stored, { minLength: stored.length })),
    );
    fc.assert(
      fc.property(shuffled, ([stored, reordered]) => {
        const layout = resolveLayout(stored);
        expect(resolveLayout(reordered)).toEqual(layout);
        expect(resolveLayout(layout)).toEqual(layout);
      }),
      SEEDED,
    );
  });
});

test('a new widget stays in the free place found for it, and moves no other', () => {
  fc.assert(
    fc.property(boards, fc.record(sizes), (stored, size) => {
      const layout = resolveLayout(stored);
      const added = { id: 'new', ...freePlace(layout, size) };
      expect(new Set(resolveLayout([...layout, added]))).toEqual(new Set([...layout, added]));
    }),
    SEEDED,
  );
});

describe('a step by keyboard', () => {
  const top = { id: 'top', x: 0, y: 0, w: 6, h: 2 };
  const beside = { id: 'beside', x: 6, y: 0, w: 6, h: 3 };
  const tall = { id: 'tall', x: 0, y: 2, w: 6, h: 8 };
  const layout = [top, beside, tall];

  test('passes a whole neighbour up or down', () => {
    const swapped = [{ ...tall, y: 0 }, beside, { ...top, y: 8 }];
    expect(moveByStep(layout, top, { dx: 0, dy: 1 })).toEqual(swapped);
    expect(moveByStep(layout, tall, { dx: 0, dy: -1 })).toEqual(swapped);
  });

  test('pushes a neighbour down when it goes sideways', () => {
    expect(byId(moveByStep(layout, beside, { dx: -1, dy: 0 }), 'top').y).toBe(3);
  });

  test('stops at the edges and at the least size', () => {
    expect(moveByStep(layout, top, { dx: -1, dy: 0 })).toEqual(layout);
    expect(moveByStep(layout, top, { dx: 0, dy: -1 })).toEqual(layout);
    expect(resizeByStep(layout, beside, { dx: 1, dy: -1 }, { w: 2, h: 3 })).toEqual(layout);
  });
});
