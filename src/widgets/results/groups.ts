import { dequal } from 'dequal';
import type { TimeUnit } from '../../model/calendar.ts';
import type { Column } from '../../model/column.ts';
import type { Filter } from '../../model/filter.ts';
import { formatCell } from '../../model/format.ts';
import type { Group, SummaryResult } from '../../model/result.ts';
import type { ChosenMark, Results } from '../contract.ts';
import { BLANK_LABEL } from '../labels/describe-filter.ts';
import { formatBucket } from '../labels/format-bucket.ts';

export const OTHER_LABEL = 'Other';

export function summaryOf(results: Results, name = 'main'): SummaryResult | undefined {
  const result = results[name];
  return result?.kind === 'summary' ? result : undefined;
}

/** A group with what a view needs to name it and let people choose it. */
export type Named<G> = G & { id: string; label: string; mark: ChosenMark };

type Keyed = Pick<Group, 'key' | 'other'>;

export function nameGroups<G extends Keyed>(
  groups: readonly G[],
  column: Column,
  timeZone: string,
  unit?: TimeUnit,
): Named<G>[] {
  function describe({ key, other }: Keyed): [label: string, filter: Filter] {
    if (other) {
      const values = groups.filter((group) => !group.other).map((group) => group.key);
      return [OTHER_LABEL, { column: column.id, op: 'not-in', values }];
    }
    if (key === null) return [BLANK_LABEL, { column: column.id, op: 'blank' }];
    if (unit && typeof key === 'string' && !Number.isNaN(Date.parse(key))) {
      const range = { kind: 'bucket', start: key, unit } as const;
      return [formatBucket(key, unit, timeZone), { column: column.id, op: 'within', range }];
    }
    return [formatCell(key, column, timeZone), { column: column.id, op: 'is', value: key }];
  }

  return groups.map((group) => {
    const [label, filter] = describe(group);
    const id = group.other ? 'other' : JSON.stringify(group.key);
    return { ...group, id, label, mark: { filter, label: `${column.name}: ${label}` } };
  });
}

/** The index of the selected mark among these, or -1. */
export function findSelected(
  items: readonly { mark?: ChosenMark }[],
  selected: Filter | undefined,
): number {
  if (!selected) return -1;
  return items.findIndex(({ mark }) => dequal(mark?.filter, selected));
}
