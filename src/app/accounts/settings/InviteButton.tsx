import { useAtomValue } from 'jotai';
import { UserPlus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button, type ButtonProps } from '../../../ui/Button.tsx';
import { isOwnerAtom } from '../workspace-atoms.ts';
import { InviteDialog } from './InviteDialog.tsx';

export function InviteButton({ variant }: Pick<ButtonProps, 'variant'>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (!useAtomValue(isOwnerAtom)) return null;
  return (
    <>
      <Button variant={variant} icon={UserPlus} onClick={() => setOpen(true)}>
        Invite people
      </Button>
      {isOpen && <InviteDialog onClose={() => setOpen(false)} />}
    </>
  );
}
