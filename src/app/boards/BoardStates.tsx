import { useAtomValue } from 'jotai';
import { ArchiveRestore, LayoutDashboard, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Skeleton } from '../../ui/Skeleton.tsx';
import { LockedHint } from '../accounts/second-factor/LockedHint.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { restoreBoard } from './board-actions.ts';
import { deletedBoardsAtom } from './board-atoms.ts';
import { useBoard } from './board-context.ts';
import styles from './BoardPage.module.css';

export function BoardLoading(): ReactNode {
  return (
    <div role="status" aria-label="Loading the board" className={styles.skeletons}>
      {Array.from({ length: 7 }, (_, index) => (
        <Skeleton key={index} />
      ))}
    </div>
  );
}

export function BoardMissing({ id }: { id: string }): ReactNode {
  const deleted = useAtomValue(deletedBoardsAtom).get(id);
  const canEdit = useAtomValue(canEditAtom);
  return (
    <EmptyState
      icon={deleted ? Trash2 : LayoutDashboard}
      title={deleted ? `“${deleted.name}” was deleted` : 'This board is not here'}
      action={
        <>
          <Button asChild>
            <Link href="/">Go home</Link>
          </Button>
          {deleted && canEdit && (
            <Button variant="primary" icon={ArchiveRestore} onClick={() => restoreBoard(deleted)}>
              Restore board
            </Button>
          )}
        </>
      }
    >
      {deleted
        ? 'An editor can restore it for 30 days.'
        : 'It was deleted, or you have no access to it.'}
      {!deleted && <LockedHint />}
    </EmptyState>
  );
}

export function EmptyBoard(): ReactNode {
  const { editor, openPanel } = useBoard();
  return (
    <EmptyState
      icon={LayoutDashboard}
      title="This board is empty"
      action={
        editor && (
          <Button icon={Plus} onClick={() => openPanel({ kind: 'add' })}>
            Choose the first widget
          </Button>
        )
      }
    >
      {editor
        ? 'Add a number, a chart or a note. Everyone sees each change as you make it.'
        : 'Widgets appear here as soon as an editor adds them.'}
    </EmptyState>
  );
}
