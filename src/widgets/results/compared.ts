import type { Baseline } from '../../model/query.ts';
import type { Compared, Mark } from '../../model/result.ts';
import type { WidgetExport } from '../contract.ts';
import { describeBaseline } from '../labels/comparison.ts';
import { asNumber } from '../labels/format-value.ts';
import { judgeMovement, type Movement } from './goal.ts';

/** How a measure has changed, if both periods have a number for it. */
export function movementOf(
  comparison: Compared | undefined,
  measure: number,
  direction: Parameters<typeof judgeMovement>[2] = 'higher',
): Movement | undefined {
  const current = asNumber(comparison?.current[measure]);
  const previous = asNumber(comparison?.previous[measure]);
  if (current === null || previous === null) return undefined;
  return judgeMovement(current, previous, direction);
}

/** A table leaves out the buckets of time that have nothing in either period, and no target. */
export function isListed({ empty, comparison, standing }: Mark): boolean {
  return !empty || Boolean(standing?.target) || (comparison?.previous.some(Boolean) ?? false);
}

type ExportedColumn = WidgetExport['columns'][number];

export function earlierColumn({ name, type }: ExportedColumn, baseline: Baseline): ExportedColumn {
  return { name: `${name} (${describeBaseline(baseline).toLowerCase()})`, type };
}
