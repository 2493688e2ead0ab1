import { useAtomValue } from 'jotai';
import { LayoutDashboard, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/IconButton.tsx';
import { NavGroup, NavLink } from '../../ui/Nav.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { boardsByNameAtom } from './board-atoms.ts';
import { useNewBoard } from './use-new-board.ts';

/** The sidebar's list of boards. */
export function BoardNav(): ReactNode {
  const boards = useAtomValue(boardsByNameAtom);
  const canEdit = useAtomValue(canEditAtom);
  const { create, isCreating } = useNewBoard();
  const newBoard = (
    <IconButton icon={Plus} size="sm" label="New board" busy={isCreating} onClick={create} />
  );

  return (
    <NavGroup title="Boards" action={canEdit && newBoard}>
      {boards.map(({ id, name }) => (
        <NavLink key={id} href={`/boards/${id}`} icon={LayoutDashboard} name={name} />
      ))}
    </NavGroup>
  );
}
