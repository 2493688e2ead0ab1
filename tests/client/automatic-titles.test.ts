import { expect, test } from 'vitest';
import { describeWidget, isAutomaticTitle } from '../../src/client/boards/widget-title.ts';

const columns = [
  { id: 'c1', name: 'On time', type: 'boolean' },
  { id: 'c2', name: 'ticket_id', type: 'text' },
  { id: 'c3', name: 'unitPrice', type: 'number' },
  { id: 'c4', name: 'opened_at', type: 'datetime' },
];
const share = (column, value, op = 'is') => ({
  op: 'share',
  where: { all: [{ column, op, value }] },
});
const price = { op: 'sum', column: 'c3' };

// A title that 0.1.0 stored for the same settings must go on following them.
test.each([
  ['number', { measure: share('c1', true) }, 'On time %', 'Share where On time is Yes'],
  [
    'bar',
    { measures: [share('c2', 'Won')], groupBy: 'c2' },
    'Won % by ticket id',
    'Share where ticket_id is Won by ticket_id',
  ],
  ['number', { measure: share('c1', false) }, '% where On time is No', 'Share where On time is No'],
  [
    'line',
    { measures: [price, { op: 'count' }], groupBy: 'c4' },
    'Unit price and Count over time',
    'unitPrice, Count over time',
  ],
  ['number', { measure: price }, 'Total unit price', 'Total unitPrice'],
])('%s %j', (kind, config, title, stored) => {
  expect(describeWidget({ kind, config }, columns)).toBe(title);
  expect(isAutomaticTitle(stored, title)).toBe(true);
  expect(isAutomaticTitle('Our numbers', title)).toBe(false);
});
