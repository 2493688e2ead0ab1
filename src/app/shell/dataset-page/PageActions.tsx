import { useAtomValue } from 'jotai';
import {
  Bell,
  Ellipsis,
  FileUp,
  History,
  KeyRound,
  Layers,
  LayoutDashboard,
  Link2,
  Pin,
  Plug,
  Sigma,
  Timer,
  Trash2,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Dataset } from '../../../model/dataset.ts';
import { Button } from '../../../ui/Button.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { Menu, MenuItem, MenuSeparator } from '../../../ui/Menu.tsx';
import { canEditAtom } from '../../accounts/workspace-atoms.ts';
import type { OpenPanel } from '../../datasets/panel.ts';
import { pickFiles } from '../../imports/arrivals.ts';
import { RoomAvatars } from '../../presence/RoomAvatars.tsx';
import styles from './DatasetPage.module.css';

export function PageActions({ dataset, open }: { dataset: Dataset; open: OpenPanel }): ReactNode {
  return <Actions datasetId={dataset.id} open={open} />;
}

interface ActionsProps {
  datasetId: string;
  open: OpenPanel;
}

/** Apart from the dataset, which is new with every edit. */
const Actions = memo(function Actions({ datasetId, open }: ActionsProps): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  return (
    <>
      <RoomAvatars streamId={datasetId} />
      <IconButton icon={History} label="History" onClick={() => open({ kind: 'history' })} />
      <IconButton icon={Bell} label="Alerts" onClick={() => open({ kind: 'alerts' })} />
      <Button icon={Sigma} onClick={() => open({ kind: 'metrics' })}>
        <span className={styles.label}>Metrics</span>
      </Button>
      {canEdit && (
        <>
          <Button icon={Plug} onClick={() => open({ kind: 'connect' })}>
            <span className={styles.label}>Connect</span>
          </Button>
          <Button icon={FileUp} onClick={() => pickFiles(datasetId)}>
            <span className={styles.label}>Update from a file</span>
          </Button>
          <Button variant="primary" icon={LayoutDashboard} onClick={() => open({ kind: 'board' })}>
            <span className={styles.label}>Make a board</span>
          </Button>
          <Menu trigger={<IconButton icon={Ellipsis} label="Dataset actions" />}>
            <MenuItem icon={Link2} onSelect={() => open({ kind: 'source' })}>
              Linked source…
            </MenuItem>
            <MenuItem icon={Pin} onSelect={() => open({ kind: 'notes' })}>
              Notes…
            </MenuItem>
            <MenuItem icon={Timer} onSelect={() => open({ kind: 'cadence' })}>
              Expected updates…
            </MenuItem>
            <MenuItem icon={KeyRound} onSelect={() => open({ kind: 'key' })}>
              Change key…
            </MenuItem>
            <MenuItem icon={Layers} onSelect={() => open({ kind: 'parts' })}>
              Parts…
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
