import { useAtomValue } from 'jotai';
import { Pencil, Send, Trash2, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Destination } from '../../model/message.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Item, ItemList } from '../../ui/ItemList.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { client } from '../state/client.ts';
import { userIdAtom } from '../state/session.ts';
import { DestinationDialog } from './DestinationDialog.tsx';
import { destinationsAtom, KIND_LABELS } from './destinations.ts';

/** The person's own, the workspace's, and any colleague's that is failing. */
export function DestinationList(): ReactNode {
  const me = useAtomValue(userIdAtom);
  const listed = useAtomValue(destinationsAtom).filter(
    (it) => (it.user_id ?? me) === me || it.problem,
  );
  return (
    <ItemList label="Destinations">
      {listed.map((it) => (
        <DestinationItem key={it.id} destination={it} isOwn={it.user_id === me} />
      ))}
    </ItemList>
  );
}

function DestinationItem({
  destination,
  isOwn,
}: {
  destination: Destination;
  isOwn: boolean;
}): ReactNode {
  const { id, name, kind, hint, sent_at, failing_since, problem, is_disabled } = destination;
  const isShared = destination.user_id === null;
  const canChange = useAtomValue(canEditAtom) && isShared;
  const [dialog, open] = useState<'edit' | 'delete'>();
  const close = (): void => open(undefined);
  const test = (): void =>
    void client.request('test_destination', { destination: id }).catch(showErrorToast);
  const remove = (signal: AbortSignal): Promise<unknown> =>
    client.request(
      'delete_destination',
      { workspace: destination.workspace_id, destination: id },
      { signal },
    );

  const actions = (
    <>
      {(isOwn || canChange) && (
        <Button size="sm" icon={Send} busy={destination.is_testing} onClick={test}>
          Send a test
        </Button>
      )}
      {canChange && (
        <>
          <IconButton icon={Pencil} size="sm" label={`Edit ${name}`} onClick={() => open('edit')} />
          <IconButton
            icon={Trash2}
            size="sm"
            label={`Delete ${name}`}
            onClick={() => open('delete')}
          />
        </>
      )}
    </>
  );
  const badge = problem && (
    <Badge tone="error" icon={TriangleAlert}>
      {is_disabled ? 'Turned off' : 'Failing'}
    </Badge>
  );
  return (
    <Item title={name} badge={badge} actions={actions}>
      <p className="muted" role="status">
        {isShared && `${[KIND_LABELS[kind], hint].filter(Boolean).join(', ')} · `}
        {sent_at ? (
          <>
            Last reached <RelativeTime time={sent_at} />
          </>
        ) : (
          'Nothing has reached it yet'
        )}
      </p>
      {failing_since && (
        <Notice tone="error">
          {problem} It first failed <RelativeTime time={failing_since} />.
          {is_disabled && ' It gets nothing more until its address is changed or a test arrives.'}
        </Notice>
      )}
      {dialog === 'edit' && <DestinationDialog destination={destination} onClose={close} />}
      {dialog === 'delete' && (
        <ConfirmDialog
          danger
          title={`Delete “${name}”?`}
          confirmLabel="Delete destination"
          onConfirm={remove}
          onClose={close}
        >
          Alerts and digests stop going to it, and any message that is waiting for it is dropped.
        </ConfirmDialog>
      )}
    </Item>
  );
}
