import { useAtom } from 'jotai';
import type { ReactNode } from 'react';
import { Checkbox } from '../../../ui/Checkbox.tsx';
import type { Review } from '../review/review.ts';
import { useFileAnswer } from '../review/use-file-answer.ts';
import type { TablePreview } from '../worker/import-host.ts';
import { BoardFields } from './BoardFields.tsx';
import styles from './BoardFields.module.css';

interface FirstBoardProps {
  review: Review;
  table: TablePreview;
  name: string;
}

/** Whether a new dataset gets a board, and of what. */
export function FirstBoard({ review, table, name }: FirstBoardProps): ReactNode {
  const [{ isWanted, wishes }, setBoard] = useAtom(review.boardAtom);
  const outline = useFileAnswer({ review, table }, [name, wishes], (host) =>
    host.outlineBoard(name, wishes),
  );

  return (
    <div role="group" aria-label="First board" className={styles.firstBoard}>
      <Checkbox
        label="Make a board"
        checked={isWanted}
        onChange={(checked) => setBoard({ isWanted: checked, wishes })}
      />
      {isWanted && (
        <BoardFields
          outline={outline}
          wishes={wishes}
          onChange={(changed) => setBoard({ isWanted, wishes: changed })}
        />
      )}
    </div>
  );
}
