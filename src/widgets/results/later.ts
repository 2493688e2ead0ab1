import { subtract } from '../../model/decimal.ts';
import type { Results } from '../contract.ts';
import { asNumber } from '../labels/format-value.ts';
import { summaryOf } from './groups.ts';

/** What the rows come to that `pacedQueries` left out for being dated in the future, if any. */
export function amountDatedLater(results: Results): number | undefined {
  const [soFar, whole] = [summaryOf(results), summaryOf(results, 'whole')];
  if (!soFar || !whole) return undefined;
  return subtract(asNumber(whole.totals[0]) ?? 0, asNumber(soFar.totals[0]) ?? 0) || undefined;
}
