import { expect, test } from 'vitest';
import { parseTypedNumber } from '../../src/ui/parse-typed-number.ts';

test.each([
  ['1,200.5', 1200.5],
  ['1 200', 1200],
  ['1,5', 1.5],
  ['0,125', 0.125],
  ['-.5', -0.5],
  ['-', undefined],
  ['0x10', undefined],
  ['1e999', undefined],
  ['1,2,3', undefined],
])('%s reads as %s', (text, number) => {
  expect(parseTypedNumber(text)).toBe(number);
});
