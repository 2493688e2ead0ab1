import { expect, test } from 'vitest';
import { ORDER_COLUMNS, sampleOrders } from '../../../src/app/imports/sample/orders.ts';
import { showcaseWidgets } from '../../../src/app/imports/sample/showcase.ts';
import { DAY, HOUR } from '../../../src/model/zone.ts';
import { readWidget } from '../../../src/widgets/read-widget.ts';

const now = Date.parse('2027-03-17T15:00:00Z');
const orders = sampleOrders(now, 'UTC');
const times = orders.map(({ Placed }) => Date.parse(Placed));
const count = (keep: (time: number) => boolean) => times.filter(keep).length;

test('the orders run up to now, grow, and slow down at weekends', () => {
  expect(now - times.at(-1)!).toBeGreaterThanOrEqual(0);
  expect(now - times.at(-1)!).toBeLessThan(3 * HOUR);

  const inWeeks = (from: number) =>
    count((it) => it > now - from * DAY && it <= now - (from - 28) * DAY);
  expect(inWeeks(28)).toBeGreaterThan(inWeeks(56) * 1.05);
  const on = (weekday: number) => count((time) => new Date(time).getUTCDay() === weekday);
  expect(on(6)).toBeLessThan(on(2) * 0.75);
});

test('every widget of the showcase can be drawn', () => {
  const columns = ORDER_COLUMNS.map((column, index) => ({ ...column, id: `c${index + 1}` }));
  const problems = showcaseWidgets(columns, orders, now).map(
    (widget) => readWidget({ ...widget, dataset_id: 'sample', file_id: null }, columns).problem,
  );
  expect(new Set(problems)).toEqual(new Set([undefined]));
});
