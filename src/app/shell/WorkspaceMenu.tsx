import { useAtomValue } from 'jotai';
import { ChevronsUpDown, Lock, Plus, Users } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { Logo } from '../../ui/Logo.tsx';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../../ui/Menu.tsx';
import { accountAtom, refreshAccount, switchWorkspace } from '../accounts/account.ts';
import { NewWorkspaceDialog } from '../accounts/NewWorkspaceDialog.tsx';
import { workspaceAtom } from '../accounts/workspace-atoms.ts';
import styles from './Sidebar.module.css';

export function WorkspaceMenu(): ReactNode {
  const account = useAtomValue(accountAtom);
  const current = useAtomValue(workspaceAtom);
  const [isCreating, setCreating] = useState(false);
  const [, navigate] = useLocation();

  const trigger = (
    <button type="button" className={styles.workspace}>
      <span aria-hidden className={styles.mark}>
        <Logo markOnly />
      </span>
      <span className="visually-hidden">Workspace:</span>
      <span className="truncate">{current?.name}</span>
      <ChevronsUpDown aria-hidden />
    </button>
  );
  return (
    <>
      {/* Only the open workspace is followed, so the others may have been renamed. */}
      <Menu trigger={trigger} align="start" onOpenChange={(open) => open && void refreshAccount()}>
        <MenuLabel>Workspaces</MenuLabel>
        {account?.workspaces.map(({ id, name }) => (
          <MenuItem key={id} checked={id === current?.id} onSelect={() => switchWorkspace(id)}>
            {name}
          </MenuItem>
        ))}
        {account?.locked_workspaces.map(({ id, name }) => (
          <MenuItem key={id} icon={Lock} onSelect={() => switchWorkspace(id)}>
            {name} (needs a second factor)
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem icon={Users} onSelect={() => navigate('/settings/members')}>
          Members
        </MenuItem>
        {account?.may_create_workspaces && (
          <MenuItem icon={Plus} onSelect={() => setCreating(true)}>
            New workspace
          </MenuItem>
        )}
      </Menu>
      {isCreating && <NewWorkspaceDialog onClose={() => setCreating(false)} />}
    </>
  );
}
