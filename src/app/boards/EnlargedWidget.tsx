import { useEffect, type ReactNode } from 'react';
import type { Widget } from '../../model/board.ts';
import { useBoard } from './board-context.ts';
import styles from './BoardPage.module.css';
import { BoardWidget } from './BoardWidget.tsx';
import type { Exploration } from './exploring/use-board-view.ts';

export function EnlargedWidget({
  widget,
  onPick,
}: {
  widget: Widget;
  onPick: Exploration['pick'];
}): ReactNode {
  const { enlarge } = useBoard();
  useEffect(() => {
    function closeOnEscape({ key, target, defaultPrevented }: KeyboardEvent): void {
      const isForPanel = target instanceof Element && target.closest('aside');
      if (key === 'Escape' && !defaultPrevented && !isForPanel) enlarge(undefined);
    }
    addEventListener('keydown', closeOnEscape);
    return () => removeEventListener('keydown', closeOnEscape);
  }, [enlarge]);

  return (
    <div className={styles.enlarged}>
      <BoardWidget widget={widget} onPick={onPick} isSelected={false} isEnlarged />
    </div>
  );
}
