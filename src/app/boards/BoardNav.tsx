import { useAtomValue } from 'jotai';
import { LayoutDashboard, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { IconButton } from '../../ui/IconButton.tsx';
import { Row } from '../../ui/Stack.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import styles from '../shell/Sidebar.module.css';
import { boardsByNameAtom } from './board-atoms.ts';
import { useNewBoard } from './use-new-board.ts';

/** The sidebar's list of boards. */
export function BoardNav(): ReactNode {
  const boards = useAtomValue(boardsByNameAtom);
  const canEdit = useAtomValue(canEditAtom);
  const { create, isCreating } = useNewBoard();
  const [path] = useLocation();

  return (
    <div>
      <Row justify="space-between">
        <h2 className={styles.heading}>Boards</h2>
        {canEdit && (
          <IconButton icon={Plus} size="sm" label="New board" busy={isCreating} onClick={create} />
        )}
      </Row>
      {boards.length === 0 && <p className={styles.none}>None yet</p>}
      {boards.map(({ id, name }) => (
        <Link
          key={id}
          href={`/boards/${id}`}
          className={styles.link}
          aria-current={path === `/boards/${id}` ? 'page' : undefined}
        >
          <LayoutDashboard aria-hidden />
          <span className="truncate">{name}</span>
        </Link>
      ))}
    </div>
  );
}
