import type { Calendar } from '../../model/calendar.ts';
import type { ColumnType } from '../../model/column.ts';
import type { DateRange } from '../../model/filter.ts';
import { formatCount } from '../../model/format.ts';
import type { Baseline } from '../../model/query.ts';
import type { SummaryResult } from '../../model/result.ts';
import { Timeline } from '../../model/timeline.ts';
import { describeRange } from '../labels/describe-filter.ts';

function describePrevious(range: DateRange | undefined): string {
  if (range?.kind === 'this')
    return describeRange({ ...range, kind: 'previous' }, 'UTC').toLowerCase();
  if (range?.kind === 'this-fiscal') return `last fiscal ${range.unit}`;
  if (range?.kind === 'last') return `previous ${formatCount(range.count, range.unit)}`;
  return range?.kind === 'previous' ? `the ${range.unit} before` : 'previous period';
}

/** What a figure is set against. While its period runs, that is only a part of the one before. */
export function comparedWith(
  range: DateRange | undefined,
  { now, end }: NonNullable<SummaryResult['period']>,
  dateType: ColumnType,
  calendar: Calendar,
  baseline: Baseline = 'period',
): string {
  const isPrevious = baseline === 'period';
  const previous = isPrevious ? describePrevious(range) : `a ${baseline} earlier`;
  const isLastDay = new Timeline(calendar).end(now, 'day') >= end;
  if (now >= end || (isLastDay && dateType === 'date')) return `vs ${previous}`;
  const cut = `to the same ${isLastDay ? 'time' : 'day'}`;
  return isPrevious && range?.kind === 'this'
    ? `vs up ${cut} ${previous}`
    : `vs ${previous}, ${cut}`;
}
