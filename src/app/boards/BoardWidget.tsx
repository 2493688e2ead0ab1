import clsx from 'clsx';
import { useAtomValue } from 'jotai';
import { MessageSquarePlus, Minimize2, Pencil, Rows3 } from 'lucide-react';
import { memo, useEffect, useRef, type ReactNode } from 'react';
import { valueSeen } from '../../client/boards/sight.ts';
import type { WidgetState } from '../../client/boards/widget-state.ts';
import type { Widget } from '../../model/board.ts';
import { sightSchema } from '../../model/comment.ts';
import { Button } from '../../ui/Button.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Tooltip } from '../../ui/Tooltip.tsx';
import { Pointer } from '../presenting/Pointer.tsx';
import { atomOf } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { serverNow } from '../state/server-clock.ts';
import { useBoard } from './board-context.ts';
import styles from './BoardWidget.module.css';
import { MoveHandle } from './editing/MoveHandle.tsx';
import { Repair } from './editing/Repair.tsx';
import { rowsBehind } from './exploring/RowsDialog.tsx';
import type { Exploration } from './exploring/use-board-view.ts';
import { WidgetHost, type Choice } from './host/WidgetHost.tsx';
import { WhoIsEditing } from './together/WhoIsEditing.tsx';
import { WidgetMenu } from './WidgetMenu.tsx';

interface BoardWidgetProps {
  widget: Widget;
  onPick: Exploration['pick'];
  /** Whether its settings are open. */
  isSelected: boolean;
  isEnlarged?: boolean;
}

/** A widget with all that a person in the app can do to it. */
export const BoardWidget = memo(function BoardWidget({
  widget,
  onPick,
  isSelected,
  isEnlarged,
}: BoardWidgetProps): ReactNode {
  const { boardId, board, editor, openPanel, showRows, enlarge } = useBoard();
  const view = useAtomValue(atomOf(board.view));
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isSelected) box.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);

  const picked = view.filters.find((it) => it.widget === widget.id)?.filter;

  function choose({ mark, shiftKey, drawing, title }: Choice): void {
    if (shiftKey && drawing) showRows(rowsBehind(widget, title, drawing, mark));
    else onPick(widget, mark);
  }

  function renderActions(state: WidgetState, title: string): ReactNode {
    const drawing = state.status === 'ready' ? state : undefined;
    const drill = drawing && rowsBehind(widget, title, drawing, picked);
    function comment(): void {
      const value = drawing && valueSeen(drawing, picked, client.calendar.peek());
      const seen = sightSchema.parse({ view, at: serverNow(), subject: title, ...value });
      openPanel({ kind: 'comments', topic: { widget: widget.id, seen } });
    }
    return (
      <div
        className={styles.actions}
        data-chrome
        data-pinned={(drill && picked) || isSelected || isEnlarged ? '' : undefined}
      >
        {drill && picked && (
          <Tooltip content="Shift-click a mark to open its rows at once">
            <Button size="sm" icon={Rows3} onClick={() => showRows(drill)}>
              Show rows
            </Button>
          </Tooltip>
        )}
        {picked && (
          <IconButton
            icon={MessageSquarePlus}
            size="sm"
            label="Comment on this mark"
            onClick={comment}
          />
        )}
        {editor && !picked && !isEnlarged && (
          <>
            <MoveHandle editor={editor} widget={widget} title={title} />
            <IconButton
              icon={Pencil}
              size="sm"
              label={`Edit ${title}`}
              className={styles.edit}
              onClick={() => openPanel({ kind: 'widget', id: widget.id })}
            />
          </>
        )}
        <WidgetMenu
          {...{ widget, title, drawing, drill, box, picked, isEnlarged }}
          onComment={comment}
        />
        {isEnlarged && (
          <IconButton
            icon={Minimize2}
            size="sm"
            label="Back to the whole board"
            onClick={() => enlarge(undefined)}
          />
        )}
      </div>
    );
  }

  return (
    <div
      ref={box}
      className={clsx(styles.widget, isSelected && styles.selected)}
      data-kind={widget.kind}
    >
      <WidgetHost
        widget={widget}
        board={board}
        onChoose={choose}
        renderActions={renderActions}
        renderRepair={(problem) => <Repair widget={widget} problem={problem} />}
      />
      <WhoIsEditing boardId={boardId} widgetId={widget.id} />
      <Pointer boardId={boardId} widgetId={widget.id} />
    </div>
  );
});
