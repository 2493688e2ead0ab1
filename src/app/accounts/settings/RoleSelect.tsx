import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import { ROLES, type Member, type Role } from '../../../model/workspace.ts';
import { ConfirmDialog } from '../../../ui/ConfirmDialog.tsx';
import { Select } from '../../../ui/Select.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { client } from '../../state/client.ts';
import { ROLE_NAMES, ROLE_POWERS } from '../roles.ts';
import { membersAtom } from '../workspace-atoms.ts';
import styles from './settings.module.css';

const OPTIONS = ROLES.map((value) => ({ value, label: ROLE_NAMES[value] }));
const AS_ROLE: Record<Role, string> = {
  viewer: 'a viewer',
  editor: 'an editor',
  owner: 'an owner',
};

/** One arrow key changes a select, so giving or taking ownership is confirmed first. */
export function RoleSelect({ member, isMe }: { member: Member; isMe: boolean }): ReactNode {
  const owners = [...useAtomValue(membersAtom).values()].filter(({ role }) => role === 'owner');
  const [asked, setAsked] = useState<Role>();
  const save = (role: Role, signal?: AbortSignal): Promise<unknown> =>
    client.request('set_member_role', { member: member.id, role }, { signal });

  function choose(role: Role): void {
    if (isMe && owners.length === 1) {
      showErrorToast('A workspace needs an owner. Make someone else an owner first.');
    } else if (role === 'owner' || member.role === 'owner') setAsked(role);
    else save(role).catch(showErrorToast);
  }

  return (
    <>
      <Select
        aria-label={`Role of ${member.name}`}
        className={styles.role}
        value={member.role}
        options={OPTIONS}
        onChange={choose}
      />
      {asked && (
        <ConfirmDialog
          title={`Make ${isMe ? 'yourself' : member.name} ${AS_ROLE[asked]}?`}
          confirmLabel="Change role"
          onConfirm={(signal) => save(asked, signal)}
          onClose={() => setAsked(undefined)}
        >
          {ROLE_POWERS[asked]} {isMe && 'Only another owner can make you an owner again.'}
          {asked === 'owner' && 'They can remove you, and delete the workspace.'}
        </ConfirmDialog>
      )}
    </>
  );
}
