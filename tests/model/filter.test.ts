import { expect, test } from 'vitest';
import { filterSchema } from '../../src/model/filter.ts';
import { nestedFilter } from '../support/filters.ts';

test('a filter deeper than the database now takes is still read whole', () => {
  expect(filterSchema.parse(nestedFilter(100))).toEqual(nestedFilter(100));
});

test.each([101, 20_000])('one that is %i deep is refused, and overflows no stack', (depth) => {
  const filter = JSON.parse(`${'{"all":['.repeat(depth)}${']}'.repeat(depth)}`);
  expect(filterSchema.safeParse(filter).error.issues).toMatchObject([{ message: /100 deep/ }]);
});
