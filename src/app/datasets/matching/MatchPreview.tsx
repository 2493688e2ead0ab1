import { useQuery } from '@tanstack/react-query';
import { dequal } from 'dequal';
import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { liveDataset } from '../../../client/datasets/live-dataset.ts';
import type { Column, Lookup } from '../../../model/column.ts';
import { formatCell, formatCount, formatNumber } from '../../../model/format.ts';
import type { CountedKey } from '../../../model/lookup.ts';
import { Notice } from '../../../ui/Notice.tsx';
import { Skeleton } from '../../../ui/Skeleton.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { findColumn } from '../../../widgets/labels/columns.ts';
import { calendarAtom } from '../../state/atoms.ts';
import { client } from '../../state/client.ts';
import { liveDatasetAtom } from '../../state/live-datasets.ts';
import styles from './matching.module.css';

interface MatchPreviewProps {
  datasetId: string;
  columns: readonly Column[];
  lookup: Lookup;
}

/** How a dataset's rows would fare under a lookup. */
export function MatchPreview({ datasetId, columns, lookup }: MatchPreviewProps): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  const own = useAtomValue(liveDatasetAtom(datasetId));
  const source = useAtomValue(liveDatasetAtom(lookup.dataset));
  const question = ['lookup preview', datasetId, lookup];
  const { data, error } = useQuery({
    queryKey: [...question, own.positions, source.positions],
    queryFn: () => liveDataset(client, datasetId).previewLookup(lookup),
    // Stays while rows change, but not under another question.
    placeholderData: (last, query) => (dequal(query?.queryKey[2], lookup) ? last : undefined),
  });
  if (error) return <Notice tone="error">{error.message}</Notice>;
  if (!data) return <Skeleton className={styles.preview} />;

  const { rowCount, matched, blank, unmatched, ambiguous } = data;
  const sourceName = `“${source.dataset?.name}”`;
  const named = ({ cells }: CountedKey): string =>
    cells
      .map((cell, index) => formatCell(cell, findColumn(columns, lookup.on[index]![0]), timeZone))
      .join(' · ');
  const listed = (keys: CountedKey[], noun: string): string =>
    keys.map((key) => `${named(key)} (${formatCount(key.rows, noun)})`).join(', ');
  return (
    <Stack gap={2} className={styles.preview}>
      <Notice
        tone={matched === rowCount ? 'success' : 'info'}
        title={`${formatNumber(matched)} of ${formatCount(rowCount, 'row matches', 'rows match')}`}
      >
        {blank > 0 && `${formatCount(blank, 'row has', 'rows have')} a blank to match by.`}
      </Notice>
      {unmatched > 0 && (
        <Notice
          tone="warning"
          title={`${formatCount(unmatched, 'row has', 'rows have')} no match, and will be blank`}
        >
          Not in {sourceName}, commonest first: {listed(data.missing, 'row')}.
        </Notice>
      )}
      {ambiguous > 0 && (
        <Notice
          tone="warning"
          title={`${formatCount(ambiguous, 'row has', 'rows have')} several matches, and will be blank`}
        >
          More than once in {sourceName}: {listed(data.duplicates, 'time')}. Remove the duplicates
          there, or match by another column too.
        </Notice>
      )}
    </Stack>
  );
}
