import { multiply } from '../../model/decimal.ts';
import { formatNumber } from '../../model/format.ts';
import type { Baseline } from '../../model/query.ts';
import type { SummaryResult } from '../../model/result.ts';
import type { Display } from '../questions/measure.ts';
import type { Movement } from '../results/goal.ts';
import { formatShare, formatShort } from './format-value.ts';

export const NOTHING_TO_COMPARE = 'Nothing to compare with';

export function describeBaseline(baseline: Baseline): string {
  return baseline === 'period' ? 'Previous period' : `A ${baseline} earlier`;
}

/** Why a comparison that was asked for is not shown. */
export function comparisonNote({ comparison }: SummaryResult): string | undefined {
  if (!comparison?.lacking) return undefined;
  return comparison.lacking === 'overlap' ? 'Range too long to compare' : NOTHING_TO_COMPARE;
}

/** The size of a change, without its sign. */
export function formatMovement({ difference, fraction }: Movement, display: Display): string {
  const size = Math.abs(difference);
  // A percentage of a percentage misleads, so shares change by points.
  if (display.format?.style === 'percent') {
    return `${formatNumber(multiply(size, 100), { style: 'plain', decimals: 1 })} pts`;
  }
  return fraction === undefined ? formatShort(size, display) : formatShare(Math.abs(fraction));
}
