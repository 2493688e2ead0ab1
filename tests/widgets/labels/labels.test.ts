import fc from 'fast-check';
import { expect, test } from 'vitest';
import { valueAxis } from '../../../src/widgets/chart/value-axis.ts';
import { describeFilter } from '../../../src/widgets/labels/describe-filter.ts';
import { finishedPart } from '../../../src/widgets/questions/filters.ts';
import { formatBucket } from '../../../src/widgets/labels/format-bucket.ts';
import {
  formatShare,
  formatShort,
  valueFormatter,
} from '../../../src/widgets/labels/format-value.ts';
import { highlightOf } from '../../../src/widgets/table/highlight.ts';
import { nestedFilter } from '../../support/filters.ts';
import { orders } from '../../support/widgets.ts';

const east = { column: 'c2', op: 'is', value: 'East' };

test.each([
  [undefined, [12_345], ['12,345']],
  [undefined, [1 / 3 + 5, 2], ['5.33', '2.00']],
  [undefined, [0.00123, null], ['0.00123', '–']],
  [{ style: 'plain', compact: true }, [12_345], ['12.3K']],
  [
    { style: 'currency', compact: true },
    [19.7, 20, 0.004, 120.5],
    ['$19.70', '$20', '$0.004', '$121'],
  ],
  [{ style: 'currency' }, [12.5, 3], ['$12.50', '$3.00']],
  [{ style: 'currency' }, [1_234_567.89], ['$1,234,568']],
  [{ style: 'currency', decimals: 2 }, [1_234_567.89], ['$1,234,567.89']],
  [{ style: 'percent' }, [0.9997], ['99.97%']],
  [{ style: 'percent' }, [1, 0.00004], ['100.000%', '0.004%']],
])('format %o shows %o as %o', (format, values, texts) => {
  expect(values.map(valueFormatter({ type: 'number', format }, values, 'UTC'))).toEqual(texts);
});

test.each([
  [11_505 / 11_540, '99.7%'],
  [0.99996, '99.996%'],
  [1.002, '100.2%'],
  [0.0002, '0.02%'],
  [1, '100%'],
  [0, '0%'],
  [1 - 2 ** -53, '100%'],
])('only all reads as 100%%, and only nothing as 0%%: %d is %s', (fraction, text) => {
  expect(formatShare(fraction)).toBe(text);
  expect(formatShort(fraction, { type: 'number', format: { style: 'percent' } })).toBe(text);
});

test("a bucket is named in the workspace's zone, and a plain date in none", () => {
  expect(formatBucket('2026-03-31T22:00:00.000Z', 'quarter', 'Europe/Berlin')).toBe('Q2 2026');
  expect(formatBucket('2026-04-01', 'month', 'America/Los_Angeles')).toBe('Apr 2026');
});

test('an axis spans its values with a few ticks that all read differently', () => {
  const value = fc
    .tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.constantFrom(1e-6, 0.01, 1, 1e6))
    .map(([digits, scale]) => digits * scale);
  const near = fc
    .tuple(value, fc.constantFrom(0, 1e-5, 1e-3))
    .map(([it, part]) => [it, it * (1 + part)]);
  fc.assert(
    fc.property(
      fc.oneof(fc.array(value, { minLength: 1 }), near),
      fc.constantFrom('plain', 'currency', 'percent'),
      (values, style) => {
        const { domain, ticks, format } = valueAxis(values, 5, {
          type: 'number',
          format: { style },
        });
        const slack = (domain[1] - domain[0]) * 1e-6;
        expect(values.every((it) => it >= domain[0] - slack && it <= domain[1] + slack)).toBe(true);
        expect(ticks.length).toBeLessThanOrEqual(8);
        expect(new Set(ticks.map(format)).size).toBe(ticks.length);
      },
    ),
    { seed: 3, numRuns: 300 },
  );
});

test('a filter reads as a sentence, with brackets only where they matter', () => {
  const either = {
    any: [
      { column: 'c3', op: 'gt', value: 5 },
      { column: 'c1', op: 'blank' },
    ],
  };
  expect(describeFilter({ all: [east, either, { all: [] }] }, orders.columns, 'UTC')).toBe(
    'Region is East and (Revenue > $5.00 or Day is blank)',
  );
  expect(describeFilter({ all: [either] }, orders.columns, 'UTC')).toBe(
    'Revenue > $5.00 or Day is blank',
  );
});

test('whole percentages are shown whole', () => {
  const format = valueFormatter(
    { type: 'number', format: { style: 'percent' } },
    [0.07, 0.29],
    'UTC',
  );
  expect(format(0.07)).toBe('7%');
});

test.each([
  [{ style: 'currency' }, 1250.5, '$1,250.50'],
  [{ style: 'currency', decimals: 0 }, 372.72, '372.72'],
  [{ style: 'plain', compact: true }, 50_000, '50K'],
  [{ style: 'plain', compact: true }, 50_001, '50001'],
  [{ style: 'percent' }, 0.1525, '15.25%'],
  [{ style: 'duration' }, 3601, '3601 s'],
])('a filter’s number is never rounded in its description: %j', (format, value, text) => {
  const columns = [{ id: 'c1', name: 'N', type: 'number', format }];
  expect(describeFilter({ column: 'c1', op: 'gt', value }, columns, 'UTC')).toBe(`N > ${text}`);
});

test('a deep filter is described in one pass', () => {
  const text = describeFilter(nestedFilter(100), orders.columns, 'UTC');
  expect(text).toMatch(/^Day is blank or \(Day is blank and \(.*Day is blank\){99}$/);
});

test('a condition filters nothing until it has a value, and zero is a value', () => {
  const zero = { column: 'c3', op: 'is', value: 0 };
  const unfinished = {
    any: [
      { ...east, value: null },
      { column: 'c2', op: 'in', values: [] },
    ],
  };
  expect(finishedPart({ all: [zero, unfinished] })).toEqual({ all: [zero] });
  expect(finishedPart(unfinished)).toBeUndefined();
});

test("the first matching rule colours a table's cell, and a blank matches none", () => {
  const rules = [
    { field: 'c3', op: 'lt', value: 10, status: 'bad' },
    { field: 'c3', op: 'lt', value: 50, status: 'warning' },
  ];
  expect([0, 10, 50, null].map((cell) => highlightOf(cell, 'c3', rules))).toEqual([
    'bad',
    'warning',
    undefined,
    undefined,
  ]);
});
