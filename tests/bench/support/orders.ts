import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../support/cli.ts';
import { seededRandom, type Random } from '../../support/random.ts';

/** A new dataset gives these the ids c1 to c8. */
export const COLUMNS = {
  Order: 'text',
  Day: 'date',
  Region: 'text',
  Product: 'text',
  Channel: 'text',
  Amount: 'number',
  Units: 'number',
  Paid: 'boolean',
} as const;

export type Order = [string, string, string, string, string, number, number, boolean];

export const REGIONS = ['North', 'South', 'East', 'West', 'Central', 'Overseas'];
export const CHANNELS = ['Web', 'Store', 'Phone', 'Partner'];
export const PRODUCTS = ['Tent', 'Stove', 'Lamp', 'Rope', 'Pack'].flatMap((thing) =>
  Array.from({ length: 10 }, (_, model) => `${thing} ${model + 1}00`),
);
const DAYS = Array.from({ length: 730 }, (_, day) =>
  new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10),
);

export const keyOf = (number: number) => `ORD-${String(number).padStart(7, '0')}`;

export function order(number: number, random: Random): Order {
  const { pick, below, chance } = random;
  const [amount, units] = [(100 + below(99_900)) / 100, 1 + below(20)];
  return [
    keyOf(number),
    pick(DAYS),
    pick(REGIONS),
    pick(PRODUCTS),
    pick(CHANNELS),
    amount,
    units,
    chance(0.9),
  ];
}

export function byName(row: Order) {
  return Object.fromEntries(Object.keys(COLUMNS).map((name, index) => [name, row[index]]));
}

/** The same orders for the same numbers, ten thousand at a time. */
export function* orderBatches(count: number, first = 1): Generator<Order[]> {
  const random = seededRandom(first);
  for (let done = 0; done < count; done += 10_000) {
    const length = Math.min(10_000, count - done);
    yield Array.from({ length }, (_, index) => order(first + done + index, random));
  }
}

/** What every copy of the rows must add up to. */
export interface Totals {
  rows: number;
  cents: number;
}

export interface OrdersFile extends Totals {
  path: string;
  bytes: number;
}

const files = new Map<string, OrdersFile>();

export const csvOf = (rows: Order[]) => `${[Object.keys(COLUMNS), ...rows].join('\n')}\n`;

export function withCentsMore(row: Order, cents: number) {
  return row.with(5, (Math.round(row[5] * 100) + cents) / 100) as Order;
}

export function ordersFile(rows: number, first = 1): OrdersFile {
  return fileOf(`${first}-${rows}`, rows, orderBatches(rows, first));
}

/** The same orders, with some cents more in one row of `every`. */
export function revisedOrdersFile(rows: number, { cents, every }): OrdersFile {
  function* revised() {
    for (const batch of orderBatches(rows)) {
      yield batch.map((row, index) => (index % every === 0 ? withCentsMore(row, cents) : row));
    }
  }
  return fileOf(`1-${rows}-revised-${cents}-${every}`, rows, revised());
}

function fileOf(name: string, rows: number, batches: Iterable<Order[]>): OrdersFile {
  const file = path.join(ROOT, `.bench/orders-${name}/orders.csv`);
  if (files.has(file)) return files.get(file)!;

  let cents = 0;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, csvOf([]));
  for (const batch of batches) {
    fs.appendFileSync(file, `${batch.join('\n')}\n`);
    for (const row of batch) cents += Math.round(row[5] * 100);
  }
  files.set(file, { path: file, bytes: fs.statSync(file).size, rows, cents });
  return files.get(file)!;
}
