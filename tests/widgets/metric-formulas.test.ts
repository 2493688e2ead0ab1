import { expect, test } from 'vitest';
import { natureOf } from '../../src/model/measure.ts';
import { MetricResolver } from '../../src/widgets/metrics/resolve.ts';

const columns = [{ id: 'c1', name: 'Amount', type: 'number', format: { style: 'currency' } }];
const metrics = Object.entries({
  won: { op: 'sum', column: 'c1' },
  lost: { op: 'sum', column: 'c1' },
  deals: { op: 'count' },
  size: { op: 'mean', column: 'c1' },
  buyers: { op: 'distinct', column: 'c1' },
}).map(([id, measure]) => ({ id, name: id, measure }));

test.each([
  ['[won] - [lost]', 'total', 'currency'],
  ['-[lost] * 10%', 'total', 'currency'],
  ['[won] / ([won] + [lost])', 'level', 'percent'],
  ['1 - [lost] / ([won] + [lost])', 'level', 'percent'],
  ['[won] / [lost] - 1', 'level', 'percent'],
  ['100 * [won] / ([won] + [lost])', 'level', undefined],
  ['ROUND([won] / [deals], 2)', 'level', 'currency'],
  ['IF([deals] > 0, [won] / [deals], 0)', 'level', 'currency'],
  ['[size] * 2', 'level', 'currency'],
  ['[size] * [deals]', 'single', 'currency'],
  ['ROUND([won] * 0.1, 0)', 'single', 'currency'],
  ['[won] - 500', 'single', 'currency'],
  ['[won] / [buyers]', 'single', 'currency'],
])('%s is a %s, shown as %s', (formula, nature, style) => {
  const measure = new MetricResolver(metrics, columns).resolve({ op: 'formula', formula });
  expect([natureOf(measure), measure.format?.style]).toEqual([nature, style]);
});
