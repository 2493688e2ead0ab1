import { useAtomValue } from 'jotai';
import { useEffect, useState, type ReactNode } from 'react';
import { Link, useSearchParams } from 'wouter';
import { Button } from '../../../ui/Button.tsx';
import { ProgressBar } from '../../../ui/ProgressBar.tsx';
import { LockedHint } from '../../accounts/second-factor/LockedHint.tsx';
import { caughtUp } from '../../datasets/dataset-actions.ts';
import { datasetsAtom } from '../../datasets/dataset-atoms.ts';
import { DatasetHeader } from '../../datasets/DatasetHeader.tsx';
import { DatasetSheet } from '../../datasets/DatasetSheet.tsx';
import { DatasetGone, LoadingRows } from '../../datasets/DatasetStates.tsx';
import { panelIn, type Panel } from '../../datasets/panel.ts';
import { useRoom } from '../../presence/use-room.ts';
import { SourceFact, SourceProblems } from '../../sources/SourceStatus.tsx';
import { liveDatasetAtom } from '../../state/live-datasets.ts';
import styles from './DatasetPage.module.css';
import { PageActions } from './PageActions.tsx';
import { Panels } from './Panels.tsx';

export function DatasetPage({ id }: { id: string }): ReactNode {
  const { status, dataset, progress, topic } = useAtomValue(liveDatasetAtom(id));
  const listed = useAtomValue(datasetsAtom).get(id);
  const [params, setParams] = useSearchParams();
  const [opened, open] = useState<Panel>();
  const linked = panelIn(params, dataset?.columns);
  const panel = opened ?? linked;
  useRoom(id, topic);

  // Only the workspace's list hears of a deletion; the dataset's own stream has to ask.
  const isUnlisted = !listed;
  useEffect(() => {
    if (isUnlisted) void caughtUp(id);
  }, [id, isUnlisted]);

  function close(): void {
    open(undefined);
    if (linked) setParams({}, { replace: true });
  }

  if (status === 'gone') {
    const action = (
      <Button asChild>
        <Link href="/">Back to the workspace</Link>
      </Button>
    );
    return <DatasetGone action={action} hint={<LockedHint />} />;
  }

  const described = dataset ?? listed;
  return (
    <div className={styles.page}>
      <div className={styles.main}>
        {described && (
          <DatasetHeader
            dataset={described}
            onShowParts={() => open({ kind: 'parts' })}
            facts={<SourceFact datasetId={id} onOpen={() => open({ kind: 'source' })} />}
            actions={<PageActions dataset={described} open={open} />}
          />
        )}
        {panel?.kind !== 'source' && <SourceProblems datasetId={id} />}
        <div className={styles.sheet}>
          {dataset ? (
            <DatasetSheet dataset={dataset} open={open} />
          ) : (
            <LoadingRows progress={progress} />
          )}
          {dataset && progress && (
            <ProgressBar
              label="Loading new rows"
              value={progress.loaded / Math.max(progress.total, 1)}
              className={styles.reloading}
            />
          )}
        </div>
      </div>
      {described && panel && <Panels dataset={described} panel={panel} onClose={close} />}
    </div>
  );
}
