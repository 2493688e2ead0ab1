import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { formatCount, formatDuration } from '../../model/format.ts';
import { partColumnOf, partNames } from '../../model/part.ts';
import { InlineName } from '../../ui/InlineName.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { Freshness } from '../feeds/Freshness.tsx';
import { updateDataset } from './dataset-actions.ts';
import styles from './Dataset.module.css';

export function DatasetHeader({
  dataset,
  facts,
  actions,
  onShowParts,
}: {
  dataset: Dataset;
  /** After its own. */
  facts: ReactNode;
  actions: ReactNode;
  onShowParts: () => void;
}): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  const [pendingName, setPendingName] = useState<string>();
  const partColumn = partColumnOf(dataset);

  async function rename(name: string): Promise<void> {
    setPendingName(name);
    await updateDataset(dataset.id, { name });
    setPendingName((pending) => (pending === name ? undefined : pending));
  }

  return (
    <PageHeader
      title={
        <InlineName
          label="Dataset name"
          value={pendingName ?? dataset.name}
          readOnly={!canEdit}
          onRename={(name) => void rename(name)}
        />
      }
      description={
        <div className={styles.facts}>
          <span>{formatCount(dataset.row_count, 'row')}</span>
          {partColumn && (
            <button type="button" className={styles.parts} onClick={onShowParts}>
              {formatCount(partNames(dataset.parts).length, 'part')} by {partColumn.name}
            </button>
          )}
          <Freshness dataset={dataset} lead="Updated" />
          {dataset.cadence_seconds && (
            <span>Expected every {formatDuration(dataset.cadence_seconds)}</span>
          )}
          {facts}
        </div>
      }
      actions={actions}
    />
  );
}
