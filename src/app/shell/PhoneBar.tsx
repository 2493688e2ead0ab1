import { useAtomValue } from 'jotai';
import { Menu } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useState, type MouseEvent, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { Button } from '../../ui/Button.tsx';
import { workspaceAtom } from '../accounts/workspace-atoms.ts';
import { InboxButton } from '../messages/Inbox.tsx';
import { ConnectionStatus } from './ConnectionStatus.tsx';
import styles from './Frame.module.css';
import { Sidebar } from './Sidebar.tsx';

/** Stands in for the sidebar on a narrow screen, and opens it as a drawer. */
export function PhoneBar(): ReactNode {
  const [path] = useLocation();
  return (
    <header className={styles.bar}>
      <Drawer key={path} />
      <strong className="truncate">{useAtomValue(workspaceAtom)?.name}</strong>
      <ConnectionStatus />
      <InboxButton />
    </header>
  );
}

function Drawer(): ReactNode {
  const [isOpen, setOpen] = useState(false);

  function closeOnLink({ target }: MouseEvent): void {
    if (target instanceof Element && target.closest('a')) setOpen(false);
  }

  return (
    <Dialog.Root open={isOpen} onOpenChange={setOpen}>
      <Dialog.Trigger asChild>
        <Button variant="ghost" icon={Menu} aria-label="Open navigation" data-square />
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className={styles.shade}>
          <Dialog.Content
            className={styles.drawer}
            aria-describedby={undefined}
            onClick={closeOnLink}
          >
            <Dialog.Title className="visually-hidden">Navigation</Dialog.Title>
            <Sidebar isInDrawer />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
