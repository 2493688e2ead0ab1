import { useAtomValue } from 'jotai';
import { BellOff, BellRing, ClockAlert, Ellipsis, Layers, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isPartLate } from '../../client/datasets/lateness.ts';
import type { Dataset } from '../../model/dataset.ts';
import { formatDuration } from '../../model/format.ts';
import { partColumnOf, partNames, type PartDelivery } from '../../model/part.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { SidePanel } from '../../ui/SidePanel.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { useKnownTime } from '../feeds/use-lateness.ts';
import { useSourcesOf } from '../sources/SourceStatus.tsx';
import { client } from '../state/client.ts';
import { DivideDialog } from './DivideDialog.tsx';
import { endParts, pausePart, removePart } from './part-actions.ts';
import styles from './Parts.module.css';

/** A side panel: render it as the last child of a flex row. */
export function PartsPanel({
  dataset,
  onClose,
}: {
  dataset: Dataset;
  onClose: () => void;
}): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  const [dialog, setDialog] = useState<'divide' | 'end'>();
  const column = partColumnOf(dataset)?.name;
  const names = partNames(dataset.parts);
  const cadence = dataset.cadence_seconds;
  const closeDialog = (): void => setDialog(undefined);

  return (
    <SidePanel
      title="Parts"
      onClose={onClose}
      footer={
        canEdit &&
        column && (
          <Button size="sm" variant="ghost" onClick={() => setDialog('end')}>
            Stop using parts…
          </Button>
        )
      }
    >
      {column === undefined ? (
        <EmptyState
          compact
          icon={Layers}
          title="Not in parts"
          action={
            canEdit && <Button onClick={() => setDialog('divide')}>Divide into parts…</Button>
          }
        >
          With parts, several depots or people each send their own file, and none overwrites
          another’s.
        </EmptyState>
      ) : (
        <Stack gap={3}>
          <p className="muted">
            Each {column} is a part, and a file changes only its own.{' '}
            {cadence && `Each is expected every ${formatDuration(cadence)}. `}
            {names.length === 0 && 'None has delivered yet.'}
          </p>
          <ul className={styles.list}>
            {names.map((name) => {
              const delivery = dataset.parts[name];
              return delivery && <Part key={name} {...{ dataset, name, delivery }} />;
            })}
          </ul>
        </Stack>
      )}
      {dialog === 'divide' && <DivideDialog dataset={dataset} onClose={closeDialog} />}
      {dialog === 'end' && (
        <ConfirmDialog
          title="Stop using parts?"
          confirmLabel="Stop using parts"
          onConfirm={(signal) => endParts(dataset, signal)}
          onClose={closeDialog}
        >
          The rows, columns and key stay. A mirror or replace will reach the whole dataset again,
          and feed keys for one part will be refused.
        </ConfirmDialog>
      )}
    </SidePanel>
  );
}

interface PartProps {
  dataset: Dataset;
  name: string;
  delivery: PartDelivery;
}

function Part({ dataset, name, delivery }: PartProps): ReactNode {
  const { delivered_at, delivered_by, is_paused = false } = delivery;
  const canEdit = useAtomValue(canEditAtom);
  const isLate = isPartLate(delivery, dataset.cadence_seconds, useKnownTime());
  const [isRemoving, setRemoving] = useState(false);
  const source = useSourcesOf(dataset.id).find(
    ({ part }) => part?.toLowerCase() === name.toLowerCase(),
  );

  async function remove(signal: AbortSignal): Promise<void> {
    if (source)
      await client.request('delete_source', { dataset: dataset.id, source: source.id }, { signal });
    await removePart(dataset, name, signal);
  }

  return (
    <li className={styles.part}>
      <div>
        <strong>{name}</strong>
        <p className="muted">
          {delivered_by === undefined ? 'Last written' : `Delivered by ${delivered_by},`}{' '}
          <RelativeTime time={delivered_at} />
        </p>
      </div>
      {isLate && (
        <Badge tone="warning" icon={ClockAlert}>
          Late
        </Badge>
      )}
      {is_paused && <Badge icon={BellOff}>Not expected</Badge>}
      {canEdit && (
        <Menu trigger={<IconButton size="sm" icon={Ellipsis} label={`Actions for ${name}`} />}>
          <MenuItem
            icon={is_paused ? BellRing : BellOff}
            onSelect={() => void pausePart(dataset, name, !is_paused).catch(showErrorToast)}
          >
            {is_paused ? 'Expect updates again' : 'Stop expecting updates'}
          </MenuItem>
          <MenuItem danger icon={Trash2} onSelect={() => setRemoving(true)}>
            Remove with its rows…
          </MenuItem>
        </Menu>
      )}
      {isRemoving && (
        <ConfirmDialog
          danger
          title={`Remove ${name}?`}
          confirmLabel="Remove part"
          onConfirm={remove}
          onClose={() => setRemoving(false)}
        >
          All of its rows go, and the other parts’ stay. You can restore them from the history.
          {source && ' Its source is unlinked, and its address forgotten.'}
        </ConfirmDialog>
      )}
    </li>
  );
}
