import fc from 'fast-check';
import { expect, test } from 'vitest';
import { colourCategories, OTHER_COLOUR } from '../../../src/widgets/logic/colours.ts';

function colours(column, names) {
  const coloured = colourCategories(
    column,
    names.map((label) => ({ label, key: label })),
  );
  return Object.fromEntries(coloured.map(({ label, colour }) => [label, colour]));
}

test('up to eight categories in a chart never share a colour, whatever was drawn before', () => {
  fc.assert(
    fc.property(fc.shuffledSubarray('abcdefghijklmnop'.split(''), { maxLength: 8 }), (names) => {
      expect(new Set(Object.values(colours('Letter', names))).size).toBe(names.length);
    }),
    { seed: 1 },
  );
});

test('a category keeps its colour when others are filtered out, reordered or added', () => {
  const names = ['East', 'West', 'North', 'South', 'Central', 'Islands'];
  const first = colours('Region', names);
  for (const name of names) expect(colours('Region', [name])[name]).toBe(first[name]);
  expect(colours('Region', ['Abroad', ...names.toReversed()])).toMatchObject(first);
});

test('"Other" is grey, and a blank beside it is not', () => {
  const [blank, other] = colourCategories('Team', [
    { label: '(blank)', key: null },
    { label: 'Other', key: null, other: true },
  ]);
  expect(other.colour).toBe(OTHER_COLOUR);
  expect(blank.colour).not.toBe(OTHER_COLOUR);
});
