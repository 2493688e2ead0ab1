import { Ellipsis, ListVideo, Megaphone, MonitorUp, RotateCw, ScanEye, Unplug } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Screen } from '../../model/screen.ts';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu, MenuItem, MenuSeparator } from '../../ui/Menu.tsx';
import { client } from '../state/client.ts';
import { AnnounceDialog, FeatureDialog } from './CommandDialogs.tsx';
import { commandWithToast } from './screen-actions.ts';
import styles from './Screens.module.css';
import { SettingsDialog } from './SettingsDialog.tsx';

export function ScreenActions({ screen }: { screen: Screen }): ReactNode {
  const [open, setOpen] = useState<'settings' | 'feature' | 'announce' | 'revoke'>();
  const dialog = { screen, onClose: () => setOpen(undefined) };
  const { id, name } = screen;

  return (
    <div className={styles.actions}>
      <Button size="sm" icon={ListVideo} onClick={() => setOpen('settings')}>
        Playlist
      </Button>
      <Button size="sm" icon={MonitorUp} onClick={() => setOpen('feature')}>
        Show now
      </Button>
      <Button size="sm" icon={Megaphone} onClick={() => setOpen('announce')}>
        Announce
      </Button>
      <Menu
        trigger={
          <IconButton size="sm" icon={Ellipsis} label="More actions" className={styles.more} />
        }
      >
        <MenuItem
          icon={ScanEye}
          onSelect={() =>
            commandWithToast(id, 'identify_screen', `${name} shows its name for 10 seconds`)
          }
        >
          Identify
        </MenuItem>
        <MenuItem
          icon={RotateCw}
          onSelect={() => commandWithToast(id, 'reload_screen', `${name} will reload`)}
        >
          Reload
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger icon={Unplug} onSelect={() => setOpen('revoke')}>
          Revoke
        </MenuItem>
      </Menu>

      {open === 'settings' && <SettingsDialog {...dialog} />}
      {open === 'feature' && <FeatureDialog {...dialog} />}
      {open === 'announce' && <AnnounceDialog {...dialog} />}
      <ConfirmDialog
        open={open === 'revoke'}
        danger
        title={`Revoke ${name}?`}
        confirmLabel="Revoke screen"
        onConfirm={(signal) => client.request('revoke_screen', { screen: id }, { signal })}
        onClose={dialog.onClose}
      >
        It loses its boards at once, drops what it has stored, and shows a new pairing code.
      </ConfirmDialog>
    </div>
  );
}
