import { useAtomValue } from 'jotai';
import { Ellipsis, LayoutDashboard, Timer, Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { Dataset } from '../../model/dataset.ts';
import { withInferredTypes } from '../../model/formula/check.ts';
import { Button } from '../../ui/Button.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu, MenuItem, MenuSeparator } from '../../ui/Menu.tsx';
import { ProgressBar } from '../../ui/ProgressBar.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { starterWidgets } from '../../widgets/starter.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { createBoard } from '../boards/board-actions.ts';
import { liveDatasetAtom, queryOnce } from '../live/datasets.ts';
import { RoomAvatars } from '../presence/RoomAvatars.tsx';
import { useRoom } from '../presence/use-room.ts';
import { caughtUp } from './dataset-actions.ts';
import { datasetsAtom } from './dataset-atoms.ts';
import styles from './Dataset.module.css';
import { DatasetHeader } from './DatasetHeader.tsx';
import { DatasetSheet } from './DatasetSheet.tsx';
import { DatasetGone, LoadingRows } from './DatasetStates.tsx';
import { Panels, type OpenPanel, type Panel } from './Panels.tsx';

export function DatasetPage({ id }: { id: string }): ReactNode {
  const { status, dataset, progress, topic } = useAtomValue(liveDatasetAtom(id));
  const listed = useAtomValue(datasetsAtom).get(id);
  const [panel, setPanel] = useState<Panel>();
  useRoom(id, topic);

  // Only the workspace's list hears of a deletion; the dataset's own stream has to ask.
  const isUnlisted = !listed;
  useEffect(() => {
    if (isUnlisted) void caughtUp(id);
  }, [id, isUnlisted]);

  if (status === 'gone') {
    const action = (
      <Button asChild>
        <Link href="/">Back to the workspace</Link>
      </Button>
    );
    return (
      <div className={styles.page}>
        <DatasetGone action={action} />
      </div>
    );
  }

  const described = dataset ?? listed;
  return (
    <div className={styles.page}>
      {described && (
        <DatasetHeader
          dataset={described}
          actions={<Actions dataset={described} open={setPanel} />}
        />
      )}
      <div className={styles.sheet}>
        {dataset ? (
          <DatasetSheet dataset={dataset} open={setPanel} />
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
      {described && panel && (
        <Panels dataset={described} panel={panel} onClose={() => setPanel(undefined)} />
      )}
    </div>
  );
}

function Actions({ dataset, open }: { dataset: Dataset; open: OpenPanel }): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  return (
    <>
      <RoomAvatars streamId={dataset.id} />
      {canEdit && (
        <>
          <MakeBoardButton dataset={dataset} />
          <Menu trigger={<IconButton icon={Ellipsis} label="Dataset actions" />}>
            <MenuItem icon={Timer} onSelect={() => open({ kind: 'cadence' })}>
              Expected updates…
            </MenuItem>
            <MenuSeparator />
            <MenuItem danger icon={Trash2} onSelect={() => open({ kind: 'delete' })}>
              Delete dataset…
            </MenuItem>
          </Menu>
        </>
      )}
    </>
  );
}

const SAMPLE = { slices: 10, rowsEach: 40 };

/** Chooses the widgets by rows from all over the dataset, since a sorted file starts one-sided. */
async function createStarterBoard(dataset: Dataset): Promise<string> {
  const stride = Math.max(Math.ceil(dataset.row_count / SAMPLE.slices), SAMPLE.rowsEach);
  const slices = await Promise.all(
    Array.from({ length: SAMPLE.slices }, (_, slice) =>
      queryOnce(dataset.id, { kind: 'rows', offset: slice * stride, limit: SAMPLE.rowsEach }),
    ),
  );
  const sample = slices.flatMap((slice) => (slice.kind === 'rows' ? slice.rows : []));
  const widgets = starterWidgets(withInferredTypes(dataset.columns), sample);
  return createBoard(
    dataset.workspace_id,
    dataset.name,
    widgets.map((widget) => ({ ...widget, dataset_id: dataset.id })),
  );
}

function MakeBoardButton({ dataset }: { dataset: Dataset }): ReactNode {
  const [, navigate] = useLocation();
  const [busy, setBusy] = useState(false);

  function makeBoard(): void {
    setBusy(true);
    createStarterBoard(dataset)
      .then((board) => navigate(`/boards/${board}`), showErrorToast)
      .finally(() => setBusy(false));
  }

  return (
    <Button variant="primary" icon={LayoutDashboard} busy={busy} onClick={makeBoard}>
      Make a board
    </Button>
  );
}
