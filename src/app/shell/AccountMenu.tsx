import { useAtom, useAtomValue } from 'jotai';
import { Ellipsis, LogOut, Monitor, Moon, Sun, UserRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { formatCount } from '../../model/format.ts';
import { Avatar } from '../../ui/Avatar.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../../ui/Menu.tsx';
import { signOut } from '../accounts/sign-out.ts';
import { ownMemberAtom } from '../accounts/workspace-atoms.ts';
import { waitingEditsAtom } from '../state/atoms.ts';
import styles from './Sidebar.module.css';
import { themeAtom } from './theme.ts';

const THEMES = [
  { value: 'system', label: 'Match the system', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

export function AccountMenu(): ReactNode {
  const me = useAtomValue(ownMemberAtom);
  const waitingEdits = useAtomValue(waitingEditsAtom);
  const [theme, setTheme] = useAtom(themeAtom);
  const [isWarning, setWarning] = useState(false);
  const [, navigate] = useLocation();
  if (!me) return null;

  const trigger = (
    <button type="button" className={styles.menuButton}>
      <span aria-hidden className={styles.mark}>
        <Avatar person={{ id: me.user_id, name: me.name }} />
      </span>
      <span className="visually-hidden">Account:</span>
      <span className="truncate">{me.name}</span>
      <Ellipsis aria-hidden />
    </button>
  );
  return (
    <>
      <Menu trigger={trigger} align="start">
        <MenuLabel>{me.email}</MenuLabel>
        <MenuItem icon={UserRound} onSelect={() => navigate('/settings/account')}>
          Your account
        </MenuItem>
        <MenuSeparator />
        {THEMES.map(({ value, label, icon }) => (
          <MenuItem
            key={value}
            icon={icon}
            checked={value === theme}
            onSelect={() => setTheme(value)}
          >
            {label}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem
          icon={LogOut}
          onSelect={() => (waitingEdits > 0 ? setWarning(true) : void signOut())}
        >
          Sign out
        </MenuItem>
      </Menu>
      <ConfirmDialog
        open={isWarning && waitingEdits > 0}
        title={`Sign out with ${formatCount(waitingEdits, 'edit')} waiting?`}
        confirmLabel="Sign out"
        onConfirm={() => signOut()}
        onClose={() => setWarning(false)}
      >
        What has not reached the server stays in this browser, and is sent when you next sign in
        here.
      </ConfirmDialog>
    </>
  );
}
