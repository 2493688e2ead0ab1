import { CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState } from '../../ui/EmptyState.tsx';
import type { WidgetData } from '../contract.ts';
import { describeRange } from '../labels/describe-filter.ts';
import type { RowSelection } from '../questions/row-selection.ts';

export function NoRows({
  config: { range },
  results,
  calendar,
}: WidgetData<RowSelection>): ReactNode {
  if (results.whole?.rowCount && !results.main?.rowCount) {
    return (
      <EmptyState compact icon={CircleDashed} title="Nothing so far">
        The matching rows are all dated later.
      </EmptyState>
    );
  }
  if (results.main?.rowCount || results.blanks?.rowCount) {
    return (
      <EmptyState compact icon={CircleDashed} title="No values to show">
        The matching rows are blank here.
      </EmptyState>
    );
  }
  return (
    <EmptyState compact icon={CircleDashed} title="No rows to show">
      {range ? describeRange(range, calendar.timeZone) : 'Matching rows appear as they arrive.'}
    </EmptyState>
  );
}
