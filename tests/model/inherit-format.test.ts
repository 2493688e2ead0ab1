import { expect, test } from 'vitest';
import { withInferredTypes } from '../../src/model/formula/check.ts';

const DOLLARS = { style: 'currency', currency: '$', decimals: 2 };
const WHOLE_DOLLARS = { ...DOLLARS, decimals: 0 };
const PERCENT = { style: 'percent' };
const DURATION = { style: 'duration' };

const number = (id, format, formula) => ({ id, name: id, type: 'number', format, formula });
const COLUMNS = [
  number('due', undefined, '[price] - [paid]'),
  number('price', DOLLARS),
  number('paid', WHOLE_DOLLARS),
  number('euros', { style: 'currency', currency: '€' }),
  number('discount', PERCENT),
  number('wait', DURATION),
  number('year', { style: 'bare' }),
  number('units'),
  { id: 'opened', name: 'opened', type: 'datetime' },
];
const formatOf = (formula, own) =>
  withInferredTypes([number('f', own, formula), ...COLUMNS])[0].format;

test.each([
  ['[paid] - [price]', DOLLARS],
  ['-[due] + 5', DOLLARS],
  ['[price] * [units] * (1 - [discount])', DOLLARS],
  ['[paid] * [discount]', { style: 'currency', currency: '$' }],
  ['ROUND([price] / [units], 2)', DOLLARS],
  ['IF([units] > 5, MAX([due], 0), BLANK())', DOLLARS],
  ['1 - [discount]', PERCENT],
  ['[wait] + [wait]', DURATION],
  ['AGE([opened])', DURATION],
  ['AGE([opened], "days")', undefined],
  ['[wait] / 3600', undefined],
  ['[units] * [discount]', undefined],
  ['[discount] * 100', undefined],
  ['[price] - [euros]', undefined],
  ['[price] / [paid]', undefined],
  ['[units] / [price]', undefined],
  ['[price] ^ 2', undefined],
  ['[year] - 2000', undefined],
  ['LEN([price])', undefined],
  ['[price] > 5', undefined],
])('%s has the format %j', (formula, format) => {
  expect(formatOf(formula)).toEqual(format);
});

test('a format of its own wins', () => {
  expect(formatOf('[price] - [paid]', { style: 'plain' })).toEqual({ style: 'plain' });
});
