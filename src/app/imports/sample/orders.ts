import type { ColumnDraft } from '../../../model/column.ts';
import type { Cell } from '../../../model/row.ts';
import { DAY, Zone } from '../../../model/zone.ts';

const DOLLARS = { style: 'currency', currency: '$', decimals: 2 } as const;

export const ORDER_COLUMNS = [
  { name: 'Order', type: 'text' },
  { name: 'Placed', type: 'datetime' },
  { name: 'Country', type: 'text' },
  { name: 'Channel', type: 'text' },
  { name: 'Category', type: 'text' },
  { name: 'Product', type: 'text' },
  { name: 'Quantity', type: 'number' },
  { name: 'Revenue', type: 'number', format: DOLLARS },
  { name: 'Profit', type: 'number', format: DOLLARS },
  { name: 'Delivery days', type: 'number' },
] as const satisfies ColumnDraft[];
export type OrderColumn = (typeof ORDER_COLUMNS)[number]['name'];
export type Order = Record<OrderColumn, Cell> & { Revenue: number; Placed: string };

type Random = () => number;

const DAYS = 100;
const ORDERS_TODAY = 115;
const DAILY_GROWTH = 1.004;
/** From Sunday. */
const WEEKDAY_SHARES = [0.74, 1.1, 1.15, 1.1, 1.06, 0.98, 0.72];

const PRODUCTS = [
  { name: 'Ridge tent', category: 'Camping', price: 249, cost: 150, weight: 6 },
  { name: 'Down sleeping bag', category: 'Camping', price: 169, cost: 98, weight: 7 },
  { name: 'Camp stove', category: 'Camping', price: 64, cost: 37, weight: 8 },
  { name: 'Rain shell', category: 'Clothing', price: 139, cost: 71, weight: 12 },
  { name: 'Merino base layer', category: 'Clothing', price: 69, cost: 33, weight: 13 },
  { name: 'Trail runners', category: 'Footwear', price: 119, cost: 69, weight: 11 },
  { name: 'Hiking boots', category: 'Footwear', price: 179, cost: 104, weight: 5 },
  { name: 'Daypack', category: 'Packs', price: 89, cost: 46, weight: 12 },
  { name: 'Trekking pack', category: 'Packs', price: 199, cost: 118, weight: 3 },
  { name: 'Headlamp', category: 'Accessories', price: 44, cost: 19, weight: 13 },
  { name: 'Water filter', category: 'Accessories', price: 39, cost: 18, weight: 10 },
] as const;
const COUNTRIES = [
  { name: 'United States', discount: 0.04, days: 2.3, weight: 33 },
  { name: 'Germany', discount: 0.1, days: 2.9, weight: 19 },
  { name: 'United Kingdom', discount: 0.11, days: 3.3, weight: 16 },
  { name: 'Canada', discount: 0.03, days: 3.6, weight: 13 },
  { name: 'Japan', discount: 0.12, days: 4.4, weight: 11 },
  { name: 'Australia', discount: 0.2, days: 5.8, weight: 8 },
] as const;
const CHANNELS = [
  { name: 'Web shop', weight: 48 },
  { name: 'Mobile app', weight: 31 },
  { name: 'Marketplace', weight: 21 },
] as const;
const QUANTITIES = [
  { count: 1, weight: 78 },
  { count: 2, weight: 18 },
  { count: 3, weight: 4 },
] as const;

/** The Park–Miller generator: the same sample for everyone, so that it always looks its best. */
function seeded(seed: number): Random {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

function pick<Item extends { weight: number }>(
  items: readonly [Item, ...Item[]],
  random: Random,
): Item {
  let left = random() * items.reduce((sum, { weight }) => sum + weight, 0);
  return items.find(({ weight }) => (left -= weight) < 0) ?? items[0];
}

const cents = (amount: number): number => Math.round(amount * 100) / 100;

export function newOrder(number: number, time: number, random: Random = Math.random): Order {
  const product = pick<(typeof PRODUCTS)[number]>(PRODUCTS, random);
  const country = pick<(typeof COUNTRIES)[number]>(COUNTRIES, random);
  const { count } = pick<(typeof QUANTITIES)[number]>(QUANTITIES, random);
  const revenue = cents(product.price * count * (1 - country.discount * 2 * random()));
  return {
    Order: `SO-${10_001 + number}`,
    Placed: new Date(time - (time % 1000)).toISOString(),
    Country: country.name,
    Channel: pick<(typeof CHANNELS)[number]>(CHANNELS, random).name,
    Category: product.category,
    Product: product.name,
    Quantity: count,
    Revenue: revenue,
    Profit: cents(revenue - product.cost * count),
    'Delivery days': Math.round(country.days * (0.6 + 0.8 * random())),
  };
}

/** An outdoor shop's orders up to now: growing, slower at weekends, busiest in the afternoon. */
export function sampleOrders(now: number, timeZone: string): Order[] {
  const random = seeded(20_240_309);
  const zone = Zone.named(timeZone);
  const today = Math.floor(zone.toWall(now) / DAY) * DAY;
  const times: number[] = [];
  for (let ago = DAYS; ago >= 0; ago--) {
    const midnight = today - ago * DAY;
    const rhythm = WEEKDAY_SHARES[new Date(midnight).getUTCDay()] ?? 1;
    const count = ORDERS_TODAY * DAILY_GROWTH ** -ago * rhythm * (0.94 + 0.12 * random());
    // Today's all fall in the hours so far, or each chart would end in a cliff until the evening.
    const length = Math.min(zone.toWall(now) - midnight, DAY);
    for (let order = 0; order < count; order++) {
      const moment = ((random() + random()) / 2) ** 0.85;
      times.push(zone.toInstant(midnight + Math.floor(moment * length)));
    }
  }
  return times
    .filter((time) => time <= now)
    .sort((a, b) => a - b)
    .map((time, number) => newOrder(number, time, random));
}
