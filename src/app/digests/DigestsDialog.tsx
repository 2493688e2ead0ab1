import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { Mail, Pencil, Plus, Send, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatCell } from '../../model/format.ts';
import type { Digest } from '../../model/schedule.ts';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Item, ItemList } from '../../ui/ItemList.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Spinner } from '../../ui/Spinner.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { ownEmailAtom } from '../messages/destinations.ts';
import { Recipients } from '../messages/Recipients.tsx';
import { RunnerNeeded } from '../sharing/RunnerStatus.tsx';
import { calendarAtom } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { DigestForm } from './DigestForm.tsx';
import { describeSchedule } from './schedule.ts';

const POLL_MS = 2000;

export function DigestsDialog({
  boardId,
  onClose,
}: {
  boardId: string;
  onClose: () => void;
}): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const {
    data: digests,
    error,
    refetch,
  } = useQuery({
    queryKey: ['digests', boardId],
    queryFn: () => client.select('digests', { board_id: boardId }),
    refetchInterval: POLL_MS,
  });
  const add = useAtomValue(canEditAtom) && (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      New digest
    </Button>
  );
  return (
    <Dialog title="Digests" footer={Boolean(digests?.length) && add} onClose={onClose}>
      <Stack>
        <RunnerNeeded feature="Digests" />
        {error && <Notice tone="error">{error.message}</Notice>}
        {!digests && !error && <Spinner label="Loading the digests" />}
        {digests?.length === 0 && (
          <EmptyState icon={Mail} title="This board is not sent to anyone" action={add}>
            A digest brings its figures to people’s email or a chat, on a schedule.
          </EmptyState>
        )}
        <ItemList label="Digests">
          {digests?.map((digest) => (
            <DigestItem key={digest.id} digest={digest} onChanged={refetch} />
          ))}
        </ItemList>
      </Stack>
      {isAdding && (
        <DigestForm boardId={boardId} onSaved={refetch} onClose={() => setAdding(false)} />
      )}
    </Dialog>
  );
}

function DigestItem({
  digest,
  onChanged,
}: {
  digest: Digest;
  onChanged: () => Promise<unknown>;
}): ReactNode {
  const { id, due_at, sent_at, problem } = digest;
  const { timeZone } = useAtomValue(calendarAtom);
  const canEdit = useAtomValue(canEditAtom);
  const isMine = digest.destinations.includes(useAtomValue(ownEmailAtom)?.id ?? '');
  const [dialog, open] = useState<'edit' | 'delete'>();
  const close = (): void => open(undefined);
  const thenShow = (request: Promise<unknown>): void =>
    void request.then(onChanged, showErrorToast);

  const actions = canEdit && (
    <>
      <IconButton icon={Pencil} size="sm" label="Edit the digest" onClick={() => open('edit')} />
      <IconButton
        icon={Trash2}
        size="sm"
        label="Delete the digest"
        onClick={() => open('delete')}
      />
    </>
  );
  return (
    <Item title={describeSchedule(digest)} actions={actions}>
      <Recipients ids={digest.destinations} />
      <p className="muted">
        Next: {formatCell(due_at, { type: 'datetime' }, timeZone)} ({timeZone})
        {sent_at && (
          <>
            {' '}
            · Last made <RelativeTime time={sent_at} />
          </>
        )}
      </p>
      {problem && <Notice tone="warning">{problem}</Notice>}
      <Row wrap>
        <Button
          size="sm"
          onClick={() =>
            thenShow(client.request('subscribe_to_digest', { digest: id, subscribed: !isMine }))
          }
        >
          {isMine ? 'Stop sending it to me' : 'Send it to me too'}
        </Button>
        {canEdit && (
          <Button
            size="sm"
            icon={Send}
            busy={digest.is_asked}
            onClick={() => thenShow(client.request('send_digest', { digest: id }))}
          >
            Send one now
          </Button>
        )}
      </Row>
      {dialog === 'edit' && (
        <DigestForm boardId={digest.board_id} digest={digest} onSaved={onChanged} onClose={close} />
      )}
      {dialog === 'delete' && (
        <ConfirmDialog
          danger
          title="Delete this digest?"
          confirmLabel="Delete digest"
          onConfirm={(signal) =>
            client.request('delete_digest', { digest: id }, { signal }).then(onChanged)
          }
          onClose={close}
        >
          Nobody gets it any more.
        </ConfirmDialog>
      )}
    </Item>
  );
}
