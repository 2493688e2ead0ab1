import { expect, test } from 'vitest';
import { ORDER_COLUMNS, sampleOrders } from '../../../src/app/imports/sample/orders.ts';
import { QUOTA_COLUMNS, sampleQuotas } from '../../../src/app/imports/sample/quotas.ts';
import { revenueMetric, showcaseWidgets } from '../../../src/app/imports/sample/showcase.ts';
import { DAY, HOUR } from '../../../src/model/zone.ts';
import { readWidget } from '../../../src/widgets/read-widget.ts';

const now = Date.parse('2027-03-17T15:00:00Z');
const orders = sampleOrders(now, 'UTC');
const times = orders.map(({ Placed }) => Date.parse(Placed));
const count = (keep: (time: number) => boolean) => times.filter(keep).length;
const withIds = (columns) => columns.map((column, index) => ({ ...column, id: `c${index + 1}` }));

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
  const columns = withIds(ORDER_COLUMNS);
  const metrics = [{ id: 'm', ...revenueMetric(columns, 'quotas', withIds(QUOTA_COLUMNS)) }];
  const problems = showcaseWidgets(columns, 'm').map(
    (widget) =>
      readWidget({ ...widget, dataset_id: 'sample', file_id: null }, columns, metrics).problem,
  );
  expect(new Set(problems)).toEqual(new Set([undefined]));
});

test('each month with an order has one quota for each country, as has the year ahead', () => {
  const places = sampleQuotas(orders, now, 'UTC').map(([country, month]) => `${country} ${month}`);
  expect(new Set(places).size).toBe(places.length);
  const needed = orders.map(({ Country, Placed }) => `${Country} ${Placed.slice(0, 7)}-01`);
  expect(places).toEqual(expect.arrayContaining([...new Set(needed), 'Japan 2028-03-01']));
});
