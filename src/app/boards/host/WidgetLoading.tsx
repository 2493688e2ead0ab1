import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { formatCount, formatNumber } from '../../../model/format.ts';
import { ProgressBar } from '../../../ui/ProgressBar.tsx';
import { Skeleton } from '../../../ui/Skeleton.tsx';
import { liveDatasetAtom } from '../../state/atoms.ts';
import styles from './WidgetHost.module.css';

/** Smaller datasets are there before anyone could read their progress. */
const WORTH_PROGRESS_ROWS = 5000;

export function WidgetLoading({ datasetId }: { datasetId?: string | null }): ReactNode {
  return (
    <div className={styles.loading}>
      <Skeleton className={styles.skeleton} />
      {datasetId && <SeedProgress datasetId={datasetId} />}
    </div>
  );
}

function SeedProgress({ datasetId }: { datasetId: string }): ReactNode {
  const { progress } = useAtomValue(liveDatasetAtom(datasetId));
  if (!progress || progress.total < WORTH_PROGRESS_ROWS) return null;
  const share = Math.min(progress.loaded / progress.total, 1);
  return (
    <>
      <ProgressBar label={`Loading ${formatCount(progress.total, 'row')}`} value={share} />
      <p className="muted tabular">
        Loading rows… {formatNumber(share, { style: 'percent', decimals: 0 })}
      </p>
    </>
  );
}
