import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Invitation, Role } from '../../../model/workspace.ts';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Field } from '../../../ui/Field.tsx';
import { LinkList, OpenLink } from '../../../ui/LinkList.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { RelativeTime } from '../../../ui/RelativeTime.tsx';
import { Select } from '../../../ui/Select.tsx';
import { Row, Stack } from '../../../ui/Stack.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { LoopbackNotice } from '../../shell/LoopbackNotice.tsx';
import { client } from '../../state/client.ts';
import { Form } from '../Form.tsx';
import { ROLE_NAMES, ROLE_POWERS } from '../roles.ts';
import { workspaceIdAtom } from '../workspace-atoms.ts';

const INVITED_ROLES = (['editor', 'viewer'] as const).map((value) => ({
  value,
  label: ROLE_NAMES[value],
}));
const LIFETIMES = [
  { value: '1', label: '1 day' },
  { value: '7', label: '7 days' },
  { value: '30', label: '30 days' },
  { value: '90', label: '90 days' },
];

async function loadInvitations(workspace: string): Promise<Invitation[]> {
  const invitations = await client.select('invitations', { workspace_id: workspace });
  return invitations.toSorted((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
}

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const workspace = useAtomValue(workspaceIdAtom);
  const [role, setRole] = useState<Role>('editor');
  const [days, setDays] = useState('7');
  const {
    data: invitations = [],
    error,
    refetch,
  } = useQuery({ queryKey: ['invitations', workspace], queryFn: () => loadInvitations(workspace) });
  const reload = (): void => void refetch();

  const create = (_: unknown, signal: AbortSignal): Promise<void> =>
    client
      .request('create_invitation', { workspace, role, days: Number(days) }, { signal })
      .then(reload);
  const revoke = (invitation: string): void =>
    void client.request('revoke_invitation', { invitation }).then(reload, showErrorToast);

  return (
    <Dialog
      title="Invite people"
      description="Anyone with a link can join until it expires or you revoke it."
      onClose={onClose}
    >
      <Stack gap={4}>
        <Form submitLabel="Create link" onSubmit={create}>
          <Row even gap={3} align="start">
            <Field label="Role" hint={ROLE_POWERS[role]}>
              <Select value={role} options={INVITED_ROLES} onChange={setRole} />
            </Field>
            <Field label="Expires after">
              <Select value={days} options={LIFETIMES} onChange={setDays} />
            </Field>
          </Row>
        </Form>
        {error && <Notice tone="error">{error.message}</Notice>}
        <LinkList>
          {invitations.map(({ id, token, role: granted, expires_at }) => (
            <OpenLink
              key={id}
              label="Invitation link"
              address={`${location.origin}/invite/${token}`}
              onRevoke={() => revoke(id)}
            >
              <strong>{ROLE_NAMES[granted]}</strong> · expires <RelativeTime time={expires_at} />
            </OpenLink>
          ))}
        </LinkList>
        {invitations.length > 0 && <LoopbackNotice />}
      </Stack>
    </Dialog>
  );
}
