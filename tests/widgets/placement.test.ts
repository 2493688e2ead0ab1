import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeLabels } from '../../src/widgets/chart/placement.ts';

const frame = [
  [0, 0],
  [200, 100],
];
const spot = fc.tuple(fc.integer({ min: 0, max: 200 }), fc.integer({ min: 0, max: 100 }));
const label = fc.record({ size: fc.constant([30, 10]), spots: fc.array(spot, { maxLength: 4 }) });
const covers = ([x, y], [atX, atY]) => Math.abs(atX - x) < 15 && Math.abs(atY - y) < 5;

test('no label lies on a line or on another label', () => {
  const strokes = fc.array(fc.array(spot, { minLength: 2, maxLength: 4 }), { maxLength: 2 });
  fc.assert(
    fc.property(fc.array(label, { maxLength: 12 }), strokes, (labels, lines) => {
      const placed = placeLabels(labels, { strokes: lines, frame }).map((it) => it.spot);
      const onLines = lines.flatMap((line) =>
        line
          .slice(1)
          .flatMap(([x, y], index) =>
            Array.from({ length: 101 }, (_, step) => [
              x + ((line[index][0] - x) * step) / 100,
              y + ((line[index][1] - y) * step) / 100,
            ]),
          ),
      );
      for (const [index, [x, y]] of placed.entries()) {
        expect(onLines.filter((it) => covers([x, y], it))).toEqual([]);
        expect(
          placed.slice(index + 1).filter(([a, b]) => Math.abs(a - x) < 30 && Math.abs(b - y) < 10),
        ).toEqual([]);
      }
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('a label takes its next spot where a line is in the way, and moves in from an edge', () => {
  const labels = [
    {
      size: [30, 10],
      spots: [
        [200, 50],
        [200, 70],
      ],
    },
  ];
  const strokes = [
    [
      [0, 50],
      [200, 50],
    ],
  ];
  expect(placeLabels(labels, { strokes, frame })[0].spot).toEqual([185, 70]);
});
