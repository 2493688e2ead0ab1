import { useAtomValue } from 'jotai';
import { Crown, Ellipsis, UserMinus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Member } from '../../../model/workspace.ts';
import { Avatar } from '../../../ui/Avatar.tsx';
import { Badge } from '../../../ui/Badge.tsx';
import { ConfirmDialog } from '../../../ui/ConfirmDialog.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { Menu, MenuItem } from '../../../ui/Menu.tsx';
import { RelativeTime } from '../../../ui/RelativeTime.tsx';
import { Row } from '../../../ui/Stack.tsx';
import { Table } from '../../../ui/Table.tsx';
import { client } from '../../state/client.ts';
import { userIdAtom } from '../../state/session.ts';
import { ROLE_NAMES, ROLE_POWERS } from '../roles.ts';
import { isOwnerAtom, membersAtom } from '../workspace-atoms.ts';
import { InviteButton } from './InviteButton.tsx';
import { RemoveMemberDialog } from './RemoveMemberDialog.tsx';
import { RoleSelect } from './RoleSelect.tsx';
import styles from './settings.module.css';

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
            <RoleSelect member={member} isMe={isMe} />
            {!isMe && <MemberMenu member={member} />}
          </Row>
        ) : (
          ROLE_NAMES[member.role]
        )}
      </td>
    </tr>
  );
}

function MemberMenu({ member }: { member: Member }): ReactNode {
  const { id, name } = member;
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
      {asking === 'remove' && <RemoveMemberDialog member={member} onClose={close} />}
    </>
  );
}
