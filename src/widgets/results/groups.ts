import { dequal } from 'dequal';
import type { Calendar } from '../../model/calendar.ts';
import type { Column, ColumnId } from '../../model/column.ts';
import { allOf, type Filter } from '../../model/filter.ts';
import { formatCell } from '../../model/format.ts';
import type { Span } from '../../model/period.ts';
import type { Division, Group, Mark, RowsResult, SummaryResult } from '../../model/result.ts';
import type { ChosenMark, Results } from '../contract.ts';
import { findColumn, heading } from '../labels/columns.ts';
import { BLANK_LABEL } from '../labels/describe-filter.ts';
import { describeShortfall } from '../labels/shortfall.ts';
import { bucketsOf } from './buckets.ts';

export const OTHER_LABEL = 'Other';

export function summaryOf(results: Results, name = 'main'): SummaryResult | undefined {
  const result = results[name];
  return result?.kind === 'summary' ? result : undefined;
}

/** With a target there is something to show before the first row. */
export function hasNothingToShow(result: SummaryResult | RowsResult): boolean {
  return result.rowCount === 0 && !('targeted' in result);
}

/** A total covers the groups that a top leaves out, and may be a value from one of them. */
export function withoutTotals(results: Results): Results {
  const main = summaryOf(results);
  const comparison = main?.comparison && { ...main.comparison, current: [], previous: [] };
  return main
    ? { ...results, main: { ...main, totals: [], comparison, standing: undefined } }
    : results;
}

/** A group with what a view needs to name it and let people choose it. */
export type Named<G> = G & { id: string; label: string; mark: ChosenMark };

type Keyed = Pick<Group, 'key' | 'other' | 'partial'>;

type Description = [label: string, filter: Filter];

function named<G extends Keyed>(group: G, column: Column, [label, filter]: Description): Named<G> {
  const id = group.other ? 'other' : JSON.stringify(group.key);
  const mark = { filter, label: `${heading(column)}: ${label}` };
  // A bucket that the period cuts short is named by its days already.
  const isWhole = 'range' in filter && filter.range.kind === 'bucket';
  const partial = isWhole ? group.partial : { isRunning: group.partial?.isRunning };
  const shortfall = describeShortfall(partial ?? {});
  return { ...group, id, label: shortfall ? `${label} (${shortfall})` : label, mark };
}

/** Names groups that are each one value of a column. */
export function nameGroups<G extends Keyed>(
  groups: readonly G[],
  column: Column,
  timeZone: string,
): Named<G>[] {
  function describe({ key, other }: Keyed): Description {
    if (other) {
      const values = groups.filter((group) => !group.other).map((group) => group.key);
      return [OTHER_LABEL, { column: column.id, op: 'not-in', values }];
    }
    if (key === null) return [BLANK_LABEL, { column: column.id, op: 'blank' }];
    return [formatCell(key, column, timeZone), { column: column.id, op: 'is', value: key }];
  }
  return groups.map((group) => named(group, column, describe(group)));
}

interface Grouped {
  groupBy?: ColumnId;
  dateColumn?: ColumnId;
}

/** Names groups that may be buckets. `period` is the result's, if it limits their column. */
export function nameDivided<G extends Keyed>(
  groups: readonly G[],
  column: Column,
  division: Division = {},
  calendar: Calendar,
  period?: Span,
): Named<G>[] {
  const buckets = bucketsOf(column, division, period, calendar);
  if (!buckets) return nameGroups(groups, column, calendar.timeZone);

  const blank: Filter = { column: column.id, op: 'blank' };
  const describe = ({ key, other }: Keyed): Description => {
    if (!other) return key === null ? [BLANK_LABEL, blank] : buckets.describe(key);
    const rest = groups
      .filter((group) => !group.other)
      .map((group): Filter =>
        group.key === null
          ? { column: column.id, op: 'not-blank' }
          : { any: [...buckets.outside(group.key), blank] },
      );
    return [OTHER_LABEL, { all: rest }];
  };
  return groups.map((group) => named(group, column, describe(group)));
}

export function nameMarks(
  result: SummaryResult,
  config: Grouped,
  columns: readonly Column[],
  calendar: Calendar,
): Named<Mark>[] {
  const column = findColumn(columns, config.groupBy);
  return nameDivided(result.marks, column, result, calendar, axisPeriod(result, config));
}

/** The result's period, if it limits the column that the marks are grouped by. */
export function axisPeriod(
  { period }: SummaryResult,
  { groupBy, dateColumn = groupBy }: Grouped,
): SummaryResult['period'] {
  return dateColumn === groupBy ? period : undefined;
}

/** The rows that are behind both marks. */
export function bothMarks(a: ChosenMark, b: ChosenMark): ChosenMark {
  return { filter: allOf(a.filter, b.filter), label: `${a.label}, ${b.label}` };
}

/** The index of the selected mark among these, or -1. */
export function findSelected(
  items: readonly { mark?: ChosenMark }[],
  selected: Filter | undefined,
): number {
  if (!selected) return -1;
  return items.findIndex(({ mark }) => dequal(mark?.filter, selected));
}
