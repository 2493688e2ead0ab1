import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberStyleOf, readTypedNumber, writeTypedNumber } from '../../src/model/typed-number.ts';

const FORMATS = {
  plain: undefined,
  dollars: { style: 'currency' },
  rand: { style: 'currency', currency: 'R' },
  percent: { style: 'percent' },
  duration: { style: 'duration' },
};
const read = (text, locale, format) =>
  readTypedNumber(text, numberStyleOf(locale), FORMATS[format]);

test.each([
  ['1,200.5', 'plain', 1200.5, 1200.5],
  ['1.200,5', 'plain', 1200.5, 1200.5],
  ['1.234', 'plain', 1.234, 1234],
  ['1,234', 'plain', 1234, 1.234],
  ['1 200', 'plain', 1200, 1200],
  ['1,5', 'plain', 1.5, 1.5],
  ['0,125', 'plain', 0.125, 0.125],
  ['-.5', 'plain', -0.5, -0.5],
  [' 12. ', 'plain', 12, 12],
  ['50k', 'plain', 50_000, 50_000],
  ['1.5M', 'plain', 1_500_000, 1_500_000],
  ['4.35 K', 'plain', 4350, 4350],
  ['1,2 Mio. €', 'plain', 1_200_000, 1_200_000],
  ['-2bn', 'plain', -2e9, -2e9],
  ['$50,000', 'plain', 50_000, 50_000],
  ['($1.5m)', 'plain', -1_500_000, -1_500_000],
  ['1.5m', 'dollars', 1_500_000, 1_500_000],
  ['USD 40', 'dollars', 40, 40],
  ['-R 40', 'rand', -40, -40],
  ['5 kr', 'plain', 5, 5],
  ['1.1%', 'plain', 0.011, 0.011],
  ['15', 'percent', 0.15, 0.15],
  ['15 %', 'percent', 0.15, 0.15],
  ['0.7', 'percent', 0.007, 0.007],
  ['90', 'duration', 90, 90],
  ['5m', 'duration', 300, 300],
  ['3 h 20 min', 'duration', 12_000, 12_000],
  ['1.1 Hours', 'duration', 3960, 3960],
  ['-250 ms', 'duration', -0.25, -0.25],
])('%s as %s is %d in English and %d in German', (text, format, english, german) => {
  expect(read(text, 'en', format)).toMatchObject({ value: english });
  expect(read(text, 'de', format)).toMatchObject({ value: german });
});

test.each([
  ['-', 'plain', /is not a number. Type one such as 1250,5, 50k or 1,5M/],
  ['3 months', 'plain', /not a number/],
  ['3 months', 'duration', /not a number/],
  ['1h 30', 'duration', /not a number/],
  ['3m', 'plain', /not a number/],
  ['50kk', 'plain', /not a number/],
  ['5k5', 'plain', /not a number/],
  ['0x10', 'plain', /not a number/],
  ['1e999', 'plain', /not a number/],
  ['1e308k', 'plain', /too large/],
  ['1,2,3', 'plain', /not a number/],
  ['12 34', 'plain', /not a number/],
  ['$5', 'percent', /is money, not a percentage/],
  ['5%', 'dollars', /is a percentage, not money/],
  ['€5', 'dollars', /is in €, not \$/],
  ['5%', 'duration', /not a length of time/],
])('%s as %s is refused', (text, format, reason) => {
  expect(read(text, 'de', format).reason).toMatch(reason);
});

test.each([
  ['10.000', 'en', 'could be 10 or 10000. Type the one you mean.'],
  ['1,500', 'de', 'could be 1,5 or 1500. Type the one you mean.'],
  ['1,0000', 'en', 'could be 1 or 10000. Type the one you mean.'],
  ['10.000', 'de', undefined],
  ['$50,000', 'de', undefined],
  ['10.50', 'en', undefined],
  ['0.250', 'en', undefined],
])('the doubt about %s in %s', (text, locale, doubt) => {
  expect(read(text, locale)).toMatchObject({ ok: true, doubt });
});

test('every number reads back as it was written, with no doubt', () => {
  const property = fc.property(
    fc.oneof(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.integer().map((it) => it / 1000),
      fc.integer().map((it) => it / 7),
    ),
    fc.constantFrom('point', 'comma'),
    fc.constantFrom(...Object.values(FORMATS)),
    (number, style, format) => {
      const { value, doubt } = readTypedNumber(
        writeTypedNumber(number, style, format),
        style,
        format,
      );
      expect([value, doubt]).toEqual([number + 0, undefined]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
