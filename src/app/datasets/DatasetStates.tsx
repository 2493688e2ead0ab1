import { DatabaseZap, SearchX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DatasetState } from '../../client/datasets/live-dataset.ts';
import { formatCount, formatNumber } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ProgressBar } from '../../ui/ProgressBar.tsx';
import styles from './Dataset.module.css';
import type { Sheet } from './grid/use-sheet.ts';

export function LoadingRows({ progress }: Pick<DatasetState, 'progress'>): ReactNode {
  return (
    <div className={styles.loading}>
      <ProgressBar
        label="Loading rows"
        value={progress?.loaded ? progress.loaded / progress.total : undefined}
      />
      <p className="muted tabular">
        {progress?.loaded
          ? `Loading ${formatNumber(progress.loaded)} of ${formatCount(progress.total, 'row')}…`
          : 'Loading rows…'}
      </p>
    </div>
  );
}

export function DatasetGone({ action, hint }: { action?: ReactNode; hint?: ReactNode }): ReactNode {
  return (
    <EmptyState
      icon={DatabaseZap}
      title="This dataset is gone"
      action={action}
      className={styles.state}
    >
      It was deleted, or you no longer have access to it.
      {hint}
    </EmptyState>
  );
}

export function NoMatch({ sheet, onClear }: { sheet: Sheet; onClear?: () => void }): ReactNode {
  const { problem, view } = sheet;
  const action = onClear && <Button onClick={onClear}>Show all rows</Button>;
  if (problem) {
    return (
      <EmptyState icon={TriangleAlert} title="These rows cannot be shown" action={action}>
        {problem.message}
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={SearchX} title="No rows match" action={action}>
      {view.search ? `Nothing here contains “${view.search}”.` : 'No row meets the filter.'}
    </EmptyState>
  );
}
