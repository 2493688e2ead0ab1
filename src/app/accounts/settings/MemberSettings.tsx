import { useAtomValue } from 'jotai';
import { Crown, Ellipsis, UserMinus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ROLES, type Member } from '../../../model/workspace.ts';
import { Avatar } from '../../../ui/Avatar.tsx';
import { Badge } from '../../../ui/Badge.tsx';
import { ConfirmDialog } from '../../../ui/ConfirmDialog.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { Menu, MenuItem } from '../../../ui/Menu.tsx';
import { RelativeTime } from '../../../ui/RelativeTime.tsx';
import { Select } from '../../../ui/Select.tsx';
import { Row } from '../../../ui/Stack.tsx';
import { Table } from '../../../ui/Table.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { client } from '../../state/client.ts';
import { userIdAtom } from '../../state/session.ts';
import { ROLE_NAMES, ROLE_POWERS } from '../roles.ts';
import { isOwnerAtom, membersAtom } from '../workspace-atoms.ts';
import { InviteButton } from './InviteButton.tsx';
import styles from './settings.module.css';

const ROLE_OPTIONS = ROLES.map((value) => ({ value, label: ROLE_NAMES[value] }));

export function MemberSettings(): ReactNode {
  const members = [...useAtomValue(membersAtom).values()].toSorted((a, b) =>
    a.name.localeCompare(b.name),
  );
  return (
    <>
      <Row wrap gap={4}>
        <div className={styles.about}>
          <p className="muted">{Object.values(ROLE_POWERS).join(' ')}</p>
        </div>
        <InviteButton variant="primary" />
      </Row>
      <Table label="Members">
        <thead>
          <tr>
            <th>Person</th>
            <th className={styles.wideOnly}>Joined</th>
            <th>Role</th>
          </tr>
        </thead>
        <tbody>
          {members.map((member) => (
            <MemberRow key={member.id} member={member} />
          ))}
        </tbody>
      </Table>
    </>
  );
}

function MemberRow({ member }: { member: Member }): ReactNode {
  const isOwner = useAtomValue(isOwnerAtom);
  const isMe = useAtomValue(userIdAtom) === member.user_id;

  function setRole(role: string): void {
    client.request('set_member_role', { member: member.id, role }).catch(showErrorToast);
  }

  return (
    <tr>
      <td>
        <Row gap={3}>
          <Avatar person={{ id: member.user_id, name: member.name }} />
          <div className={styles.person}>
            <strong>{member.name}</strong> {isMe && <Badge>You</Badge>}
            <p className="muted">{member.email}</p>
          </div>
        </Row>
      </td>
      <td className={styles.wideOnly}>
        <RelativeTime time={member.joined_at} />
      </td>
      <td width={1}>
        {isOwner ? (
          <Row>
            <Select
              aria-label={`Role of ${member.name}`}
              className={styles.role}
              value={member.role}
              options={ROLE_OPTIONS}
              onChange={setRole}
            />
            {!isMe && <MemberMenu member={member} />}
          </Row>
        ) : (
          ROLE_NAMES[member.role]
        )}
      </td>
    </tr>
  );
}

function MemberMenu({ member: { id, name } }: { member: Member }): ReactNode {
  const [asking, setAsking] = useState<'hand over' | 'remove'>();
  const close = (): void => setAsking(undefined);
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
        <MenuItem icon={Crown} onSelect={() => setAsking('hand over')}>
          Hand over the workspace
        </MenuItem>
        <MenuItem danger icon={UserMinus} onSelect={() => setAsking('remove')}>
          Remove
        </MenuItem>
      </Menu>
      <ConfirmDialog
        open={asking === 'hand over'}
        title={`Hand the workspace over to ${name}?`}
        confirmLabel="Hand over"
        onConfirm={(signal) => client.request('hand_over_workspace', { member: id }, { signal })}
        onClose={close}
      >
        {name} becomes an owner, and you become an editor.
      </ConfirmDialog>
      <ConfirmDialog
        danger
        open={asking === 'remove'}
        title={`Remove ${name}?`}
        confirmLabel="Remove member"
        onConfirm={(signal) => client.request('remove_member', { member: id }, { signal })}
        onClose={close}
      >
        They lose access at once. An invitation link that is still open would let them back in, so
        revoke any that they have.
      </ConfirmDialog>
    </>
  );
}
