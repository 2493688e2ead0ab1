const CUSTOMERS = ['Aubert', 'Blanc', 'Caron', 'Dumas', 'Evrard', 'Faure', 'Garnier'];

/** Every depot numbers its orders from 1, one a day from 2 March. Customers and amounts are its own. */
export function ordersOf(depot: number, count: number): [string, string, string, number][] {
  return Array.from({ length: count }, (_, index) => [
    `A-${index + 1}`,
    `2026-03-${String(index + 2).padStart(2, '0')}`,
    CUSTOMERS[(index + depot) % CUSTOMERS.length]!,
    10 ** depot * (index + 1),
  ]);
}

export const ORDER_COLUMNS = { Order: 'text', Date: 'date', Customer: 'text', Amount: 'number' };

export function csvOf(orders: unknown[][]): string {
  return [Object.keys(ORDER_COLUMNS), ...orders].map((row) => `${row.join(',')}\n`).join('');
}

/** Updates of the first depot's six orders, and whether each may be another depot's file. */
export const LOOK_ALIKES: [what: string, orders: unknown[][], isWarned: boolean][] = [
  ['another depot’s orders', ordersOf(1, 6), true],
  ['new amounts', ordersOf(0, 6).map((row) => row.with(3, 7.5)), false],
  ['two orders rewritten', [...ordersOf(1, 2), ...ordersOf(0, 6).slice(2)], false],
  ['too few to tell', ordersOf(1, 4), false],
];
