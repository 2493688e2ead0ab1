import { useAtomValue } from 'jotai';
import { useMemo } from 'react';
import type { Column, ColumnId } from '../../../model/column.ts';
import { formatCount } from '../../../model/format.ts';
import { checkColumns } from '../../../model/formula/check.ts';
import { withInputs } from '../../../model/formula/references.ts';
import { liveDatasetAtom } from '../../state/live-datasets.ts';

/** Why computed columns are blank, in whole or in part. */
export function useColumnProblems(
  datasetId: string,
  columns: Column[],
): Map<ColumnId, string | undefined> {
  const { lookups } = useAtomValue(liveDatasetAtom(datasetId));
  return useMemo(() => {
    const formulas = checkColumns(columns);
    function problemOf(id: ColumnId): string | undefined {
      const formula = formulas.get(id);
      if (formula?.ok === false) return formula.problem.message;
      const broken = withInputs([id], columns).map((input) => lookups?.[input]?.problem);
      const ambiguous = lookups?.[id]?.ambiguousRows;
      if (!ambiguous) return broken.find(Boolean);
      return `${formatCount(ambiguous, 'row is', 'rows are')} blank for having several matches. Edit the lookup to see which.`;
    }
    return new Map(columns.map(({ id }) => [id, problemOf(id)]));
  }, [columns, lookups]);
}
