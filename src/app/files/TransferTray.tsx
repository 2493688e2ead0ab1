import { useAtomValue } from 'jotai';
import { FileUp, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Avatar } from '../../ui/Avatar.tsx';
import { Button } from '../../ui/Button.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { ProgressBar } from '../../ui/ProgressBar.tsx';
import {
  isPreparing,
  isRunning,
  ownTransfersAtom,
  type Phase,
  type Transfer,
} from './transfers.ts';
import styles from './TransferTray.module.css';
import { useSharedTransfers, type PeerTransfer } from './use-shared-transfers.ts';

const PHASES: Record<Phase, { label: string; tone?: 'success' | 'warning' | 'error' }> = {
  reading: { label: 'Reading' },
  reviewing: { label: 'Checking the preview' },
  waiting: { label: 'Waiting for another import' },
  writing: { label: 'Importing' },
  finishing: { label: 'Finishing' },
  uploading: { label: 'Uploading' },
  reconnecting: { label: 'Waiting for the network', tone: 'warning' },
  done: { label: 'Done', tone: 'success' },
  cancelled: { label: 'Cancelled', tone: 'warning' },
  failed: { label: 'Failed', tone: 'error' },
  interrupted: { label: 'Interrupted', tone: 'error' },
};
const MEASURED: Phase[] = ['reading', 'writing', 'uploading', 'reconnecting'];

/** Every import and upload that is under way in the workspace. */
export function TransferTray({ workspaceId }: { workspaceId: string }): ReactNode {
  // Until a file is imported, its preview shows its uploader how far it is.
  const own = useAtomValue(ownTransfersAtom).filter((transfer) => !isPreparing(transfer));
  const [others, dismiss] = useSharedTransfers(workspaceId);
  useLeavingWarning(own.some(isRunning));
  if (own.length + others.length === 0) return null;

  return (
    <ul className={styles.tray} aria-label="Uploads">
      {others.map((transfer) => (
        <Item key={transfer.id} transfer={transfer} person={transfer.person}>
          {transfer.phase === 'interrupted' && (
            <IconButton icon={X} size="sm" label="Dismiss" onClick={() => dismiss(transfer.id)} />
          )}
        </Item>
      ))}
      {own.map((transfer) => (
        <Item key={transfer.id} transfer={transfer}>
          {isRunning(transfer) && (
            <Button size="sm" variant="ghost" onClick={transfer.cancel}>
              Cancel
            </Button>
          )}
        </Item>
      ))}
    </ul>
  );
}

interface ItemProps {
  transfer: Transfer;
  person?: PeerTransfer['person'];
  children: ReactNode;
}

function Item({ transfer: { name, phase, progress }, person, children }: ItemProps): ReactNode {
  const { label, tone } = PHASES[phase];
  // Most imports commit in one step, whose length is unknown.
  const isUnknown = phase === 'waiting' || (phase === 'finishing' && progress === 0);
  const showsPercent = MEASURED.includes(phase) || (phase === 'finishing' && !isUnknown);
  return (
    <li className={styles.item}>
      {person ? <Avatar person={person} /> : <FileUp aria-hidden className={styles.icon} />}
      <div className={styles.text}>
        <strong className="truncate">{name}</strong>
        <span className="truncate muted">
          {person && `${person.name} · `}
          <span aria-live="polite">{label}</span>
          {showsPercent && <span className="tabular"> {Math.round(progress * 100)}%</span>}
        </span>
      </div>
      {children}
      <ProgressBar
        className={styles.bar}
        label={name}
        value={isUnknown ? undefined : progress}
        tone={tone}
      />
    </li>
  );
}

function useLeavingWarning(isBusy: boolean): void {
  useEffect(() => {
    if (!isBusy) return undefined;
    const warn = (event: BeforeUnloadEvent): void => event.preventDefault();
    window.addEventListener('beforeunload', warn);
    return () => window.removeEventListener('beforeunload', warn);
  }, [isBusy]);
}
