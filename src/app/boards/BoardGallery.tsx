import { useAtomValue } from 'jotai';
import { ArchiveRestore, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Board } from '../../model/board.ts';
import { formatCount } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Spinner } from '../../ui/Spinner.tsx';
import { WIDGET_ICONS } from '../../widgets/icons.ts';
import { isWidgetKind } from '../../widgets/specs.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { restoreBoard } from './board-actions.ts';
import { boardsAtom, deletedBoardsAtom } from './board-atoms.ts';
import styles from './BoardGallery.module.css';
import { resolveLayout } from './layout.ts';
import { useNewBoard } from './use-new-board.ts';

const THUMBNAIL_ROWS = 16;

/** A card for each board, the most recently edited first. */
export function BoardGallery(): ReactNode {
  const boards = [...useAtomValue(boardsAtom).values()].toSorted(
    (a, b) => Date.parse(b.edited_at) - Date.parse(a.edited_at),
  );
  const canEdit = useAtomValue(canEditAtom);
  const { create, isCreating } = useNewBoard();

  return (
    <div className={styles.gallery}>
      <ul className={styles.cards}>
        {boards.map((board) => (
          <li key={board.id}>
            <Link href={`/boards/${board.id}`} className={styles.card}>
              <Thumbnail outline={board.outline} />
              <strong className="truncate">{board.name}</strong>{' '}
              <span className={styles.detail}>
                {formatCount(board.outline.length, 'widget')} · edited{' '}
                <RelativeTime time={board.edited_at} />
              </span>
            </Link>
          </li>
        ))}
        {canEdit && (
          <li>
            <button type="button" className={styles.new} disabled={isCreating} onClick={create}>
              {isCreating ? <Spinner /> : <Plus aria-hidden />}
              Start a blank board
            </button>
          </li>
        )}
      </ul>
      {canEdit && <DeletedBoards />}
    </div>
  );
}

function Thumbnail({ outline }: Pick<Board, 'outline'>): ReactNode {
  const shown = resolveLayout(outline).filter(({ y }) => y < THUMBNAIL_ROWS);
  return (
    <span aria-hidden className={styles.thumbnail}>
      {shown.map(({ id, kind, x, y, w, h }) => {
        const Icon = isWidgetKind(kind) ? WIDGET_ICONS[kind] : undefined;
        return (
          <span key={id} style={{ gridArea: `${y + 1} / ${x + 1} / span ${h} / span ${w}` }}>
            {Icon && <Icon />}
          </span>
        );
      })}
    </span>
  );
}

function DeletedBoards(): ReactNode {
  const deleted = [...useAtomValue(deletedBoardsAtom).values()].toSorted(
    (a, b) => Date.parse(b.deleted_at) - Date.parse(a.deleted_at),
  );
  if (deleted.length === 0) return null;
  return (
    <details className={styles.deleted}>
      <summary>{formatCount(deleted.length, 'deleted board')}, kept for 30 days</summary>
      {deleted.map((board) => (
        <p key={board.id}>
          <span className="truncate">{board.name}</span>
          <RelativeTime time={board.deleted_at} />
          <Button
            size="sm"
            icon={ArchiveRestore}
            aria-label={`Restore ${board.name}`}
            onClick={() => restoreBoard(board)}
          >
            Restore
          </Button>
        </p>
      ))}
    </details>
  );
}
