import type { ColumnDraft } from '../../../model/column.ts';
import type { Cell } from '../../../model/row.ts';
import { DAY, Zone } from '../../../model/zone.ts';
import type { Order } from './orders.ts';

export const QUOTA_COLUMNS = [
  { name: 'Country', type: 'text' },
  { name: 'Month', type: 'date' },
  { name: 'Quota', type: 'number', format: { style: 'currency', currency: '$', decimals: 0 } },
] as const satisfies ColumnDraft[];

const MONTHS = { before: 4, after: 12 };
const MONTHLY_GROWTH = 1.1;
/** Of each country's recent revenue, so that some are ahead and some behind. */
const AMBITIONS = [0.95, 1.15, 0.9, 1.05, 1.3, 0.85];
/** It has a quota and no orders yet. */
const NEW_MARKET = { name: 'New Zealand', quota: 5000 };

/** A quota for each country and month, as rows of `QUOTA_COLUMNS`. */
export function sampleQuotas(orders: Order[], now: number, timeZone: string): Cell[][] {
  const recent = new Map<Cell, number>();
  for (const { Placed, Country, Revenue } of orders) {
    if (Date.parse(Placed) > now - 30 * DAY)
      recent.set(Country, (recent.get(Country) ?? 0) + Revenue);
  }
  const quotas = [...recent]
    .sort(([, a], [, b]) => b - a)
    .map(([name, revenue], index) => ({ name, quota: revenue * (AMBITIONS[index] ?? 1) }));

  const today = new Date(Zone.named(timeZone).toWall(now));
  return Array.from(
    { length: MONTHS.before + 1 + MONTHS.after },
    (_, index) => index - MONTHS.before,
  ).flatMap((ahead) => {
    const month = new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + ahead));
    return [...quotas, NEW_MARKET].map(({ name, quota }) => [
      name,
      month.toISOString().slice(0, 10),
      Math.round((quota * MONTHLY_GROWTH ** ahead) / 500) * 500,
    ]);
  });
}
