import { useAtomValue } from 'jotai';
import {
  Ellipsis,
  FileUp,
  History,
  KeyRound,
  LayoutDashboard,
  Plug,
  Timer,
  Trash2,
} from 'lucide-react';
import { memo, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Dataset } from '../../../model/dataset.ts';
import { withInferredTypes } from '../../../model/formula/check.ts';
import { Button } from '../../../ui/Button.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { Menu, MenuItem, MenuSeparator } from '../../../ui/Menu.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { useStable } from '../../../ui/use-stable.ts';
import { planBoard } from '../../../widgets/starter/plan.ts';
import { samplePages } from '../../../widgets/starter/sample.ts';
import { starterWidgets } from '../../../widgets/starter/starter-board.ts';
import { canEditAtom } from '../../accounts/workspace-atoms.ts';
import { createBoard } from '../../boards/board-actions.ts';
import type { OpenPanel } from '../../datasets/panel.ts';
import { pickFiles } from '../../imports/arrivals.ts';
import { onDataset } from '../../imports/run.ts';
import { RoomAvatars } from '../../presence/RoomAvatars.tsx';
import { client } from '../../state/client.ts';
import styles from './DatasetPage.module.css';

export function PageActions({ dataset, open }: { dataset: Dataset; open: OpenPanel }): ReactNode {
  const onMakeBoard = useStable(() => createStarterBoard(dataset));
  return <Actions datasetId={dataset.id} open={open} onMakeBoard={onMakeBoard} />;
}

interface ActionsProps {
  datasetId: string;
  open: OpenPanel;
  onMakeBoard: () => Promise<string>;
}

/** Apart from the dataset, which is new with every edit. */
const Actions = memo(function Actions({ datasetId, open, onMakeBoard }: ActionsProps): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  return (
    <>
      <RoomAvatars streamId={datasetId} />
      <IconButton icon={History} label="History" onClick={() => open({ kind: 'history' })} />
      {canEdit && (
        <>
          <Button icon={Plug} onClick={() => open({ kind: 'connect' })}>
            <span className={styles.label}>Connect</span>
          </Button>
          <Button icon={FileUp} onClick={() => pickFiles(datasetId)}>
            <span className={styles.label}>Update from a file</span>
          </Button>
          <MakeBoardButton onMakeBoard={onMakeBoard} />
          <Menu trigger={<IconButton icon={Ellipsis} label="Dataset actions" />}>
            <MenuItem icon={Timer} onSelect={() => open({ kind: 'cadence' })}>
              Expected updates…
            </MenuItem>
            <MenuItem icon={KeyRound} onSelect={() => open({ kind: 'key' })}>
              Change key…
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
});

async function createStarterBoard(dataset: Dataset): Promise<string> {
  const columns = withInferredTypes(dataset.columns);
  const pages = await Promise.all(
    samplePages(dataset.row_count, columns.length).map((page) =>
      client.dataset(dataset.id).query({ kind: 'rows', ...page }),
    ),
  );
  const sample = pages.flatMap((page) => (page.kind === 'rows' ? page.rows : []));
  const widgets = starterWidgets(planBoard({ name: dataset.name, columns, sample }));
  return createBoard(dataset.workspace_id, dataset.name, onDataset(widgets, dataset.id));
}

function MakeBoardButton({ onMakeBoard }: Pick<ActionsProps, 'onMakeBoard'>): ReactNode {
  const [, navigate] = useLocation();
  const [busy, setBusy] = useState(false);

  function makeBoard(): void {
    setBusy(true);
    onMakeBoard()
      .then((board) => navigate(`/boards/${board}`), showErrorToast)
      .finally(() => setBusy(false));
  }

  return (
    <Button variant="primary" icon={LayoutDashboard} busy={busy} onClick={makeBoard}>
      Make a board
    </Button>
  );
}
