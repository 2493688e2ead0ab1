import fc from 'fast-check';
import { expect, test } from 'vitest';
import { colourCategories, OTHER_COLOUR } from '../../../src/widgets/results/colours.ts';
import { datasetOf, runWidget } from '../../support/widgets.ts';

const someLetters = fc.shuffledSubarray('abcdefghijklmnop'.split(''), {
  minLength: 1,
  maxLength: 8,
});
const marksOf = (keys) => keys.map((key) => ({ key }));
const byKey = (coloured) => Object.fromEntries(coloured.map(({ key, colour }) => [key, colour]));

test('up to eight categories in a chart never share a colour, whichever are commonest', () => {
  fc.assert(
    fc.property(someLetters, someLetters, (shown, commonest) => {
      const palette = { kind: 'summary', marks: marksOf(commonest) };
      const coloured = colourCategories(marksOf(shown), { palette });
      expect(new Set(coloured.map(({ colour }) => colour)).size).toBe(shown.length);
    }),
    { seed: 1 },
  );
});

test.each([
  ['donut', { groupBy: 'c1' }],
  ['bar', { groupBy: 'c2', splitBy: 'c1' }],
  ['scatter', { x: 'c2', y: 'c2', splitBy: 'c1' }],
])('a %s opened with a filter gives a category its unfiltered colour', (kind, config) => {
  // More than the five favourite colours, so some must collide.
  const regions = ['East', 'West', 'North', 'South', 'Central', 'Islands'];
  const dataset = datasetOf(
    [
      ['Region', 'text'],
      ['Total', 'number'],
    ],
    regions.map((region, index) => [region, index]),
  );
  const unfiltered = byKey(colourCategories(marksOf(regions), {}));

  for (const value of regions) {
    const filter = { column: 'c1', op: 'is', value };
    const { results } = runWidget({ kind, config }, dataset, { filter });
    expect(byKey(colourCategories(marksOf([value]), results))[value]).toBe(unfiltered[value]);
  }
});

test('"Other" is grey, and a blank beside it is not', () => {
  const [blank, other] = colourCategories([{ key: null }, { key: null, other: true }], {});
  expect(other.colour).toBe(OTHER_COLOUR);
  expect(blank.colour).not.toBe(OTHER_COLOUR);
});
