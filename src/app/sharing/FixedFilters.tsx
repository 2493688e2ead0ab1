import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { boardViewSchema } from '../../model/board.ts';
import { withInferredTypes } from '../../model/formula/check.ts';
import type { Share } from '../../model/share.ts';
import { describeFilter, describeRange } from '../../widgets/labels/describe-filter.ts';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { calendarAtom } from '../state/atoms.ts';

/** What a link was narrowed to, so that nobody sends one customer another's. */
export function FixedFilters({ link }: { link: Share }): ReactNode {
  const datasets = useAtomValue(datasetsAtom);
  const { timeZone } = useAtomValue(calendarAtom);
  const { range, filters = [] } = boardViewSchema.safeParse(link.view).data ?? {};
  const parts = filters.map(({ dataset, filter }) => {
    const columns = datasets.get(dataset)?.columns;
    return columns
      ? describeFilter(filter, withInferredTypes(columns), timeZone)
      : 'Deleted dataset';
  });
  if (range) parts.unshift(describeRange(range, timeZone));
  return parts.length > 0 && <p>{parts.join(' · ')}</p>;
}
