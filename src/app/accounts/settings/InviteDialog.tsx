import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Invitation, Role } from '../../../model/workspace.ts';
import { Button } from '../../../ui/Button.tsx';
import { CopyButton } from '../../../ui/CopyButton.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Field } from '../../../ui/Field.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { RelativeTime } from '../../../ui/RelativeTime.tsx';
import { Select } from '../../../ui/Select.tsx';
import { Row, Stack } from '../../../ui/Stack.tsx';
import { TextInput } from '../../../ui/TextInput.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { client } from '../../state/client.ts';
import { Form } from '../Form.tsx';
import { ROLE_NAMES, ROLE_POWERS } from '../roles.ts';
import { workspaceIdAtom } from '../workspace-atoms.ts';
import styles from './settings.module.css';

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
const isLoopback = ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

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
        {invitations.length > 0 && (
          <ul aria-label="Open links" className={styles.links}>
            {invitations.map((invitation) => (
              <OpenLink key={invitation.id} invitation={invitation} onRevoked={reload} />
            ))}
          </ul>
        )}
        {invitations.length > 0 && isLoopback && (
          <Notice>
            This address works only on this computer. For others to reach it, start Tallywall with{' '}
            <code>--host</code> and open the address that it prints.
          </Notice>
        )}
      </Stack>
    </Dialog>
  );
}

interface OpenLinkProps {
  invitation: Invitation;
  onRevoked: () => void;
}

function OpenLink({ invitation, onRevoked }: OpenLinkProps): ReactNode {
  const link = `${location.origin}/invite/${invitation.token}`;

  function revoke(): void {
    client
      .request('revoke_invitation', { invitation: invitation.id })
      .then(onRevoked, showErrorToast);
  }

  return (
    <li>
      <Stack gap={1}>
        <p className="muted">
          <strong>{ROLE_NAMES[invitation.role]}</strong> · expires{' '}
          <RelativeTime time={invitation.expires_at} />
        </p>
        <Row>
          <TextInput
            readOnly
            aria-label="Invitation link"
            className={styles.link}
            value={link}
            onFocus={({ target }) => target.select()}
          />
          <CopyButton text={link} />
          <Button variant="ghost" onClick={revoke}>
            Revoke
          </Button>
        </Row>
      </Stack>
    </li>
  );
}
