import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainNumber } from '../../src/formats/values/plain-number.ts';

test('a plain number has exactly the value that `Number` gives it', () => {
  const written = fc.stringMatching(/^-?(0|[1-9]\d{0,14})(\.(\d\d?|\d{4,18}))?$/, { size: 'max' });
  const property = fc.property(written, (text) => {
    expect(plainNumber(text)).toBe(Number(text) + 0);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each(['', '-', '.5', '5.', '1.2.3', '007', '1.234', '1e3', '+1', '1 000', '1234567890123456'])(
  '“%s” is left to the full parser',
  (text) => expect(plainNumber(text)).toBeUndefined(),
);
