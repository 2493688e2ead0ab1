import clsx from 'clsx';
import { dequal } from 'dequal';
import { useAtomValue } from 'jotai';
import { useEffect, useEffectEvent, useMemo, useRef, useState, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { LiveBoard } from '../../client/boards/live-board.ts';
import type { BoardEntities } from '../../client/entity-streams.ts';
import type { Board } from '../../model/board.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { CommentsPanel } from '../comments/CommentsPanel.tsx';
import { useDiscussion } from '../comments/discussion.ts';
import { useRoom } from '../presence/use-room.ts';
import { useFollowing, usePresenting, type Stage } from '../presenting/use-stage.ts';
import { boardStreamAtom } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { useAsSignal } from '../state/use-live-queries.ts';
import { BoardContext, type Panel } from './board-context.ts';
import { BoardGrid } from './BoardGrid.tsx';
import { BoardHeader } from './BoardHeader.tsx';
import styles from './BoardPage.module.css';
import { BoardLoading, BoardMissing, EmptyBoard } from './BoardStates.tsx';
import { AddPanel } from './editing/AddPanel.tsx';
import { boardEditorAtom } from './editing/board-editor.ts';
import { WidgetPanel } from './editing/WidgetPanel.tsx';
import { EnlargedWidget } from './EnlargedWidget.tsx';
import { FilterBar } from './exploring/FilterBar.tsx';
import { RowsDialog, type Drill } from './exploring/RowsDialog.tsx';
import { useBoardView } from './exploring/use-board-view.ts';
import { ActivityPanel } from './together/ActivityPanel.tsx';
import { useFullScreen } from './use-full-screen.ts';
import { useReveal } from './use-reveal.ts';

export function BoardPage({ id }: { id: string }): ReactNode {
  const { status, entities, topic } = useAtomValue(boardStreamAtom(id));
  useRoom(id, topic);
  const board = entities?.boards.get(id);
  if (entities && board) return <OpenBoard board={board} entities={entities} />;
  return entities || status === 'gone' ? <BoardMissing id={id} /> : <BoardLoading />;
}

function OpenBoard({ board, entities }: { board: Board; entities: BoardEntities }): ReactNode {
  const { widgets, board_activity: activity } = entities;
  const [panel, openPanel] = useState<Panel>();
  const [drill, showRows] = useState<Drill>();
  const exploration = useBoardView(board);
  const view = useAsSignal(exploration.view);
  const live = useMemo(() => new LiveBoard(client, board.id, () => view.value), [board.id, view]);
  const fullScreen = useFullScreen();
  const discussion = useDiscussion(board);
  const scroller = useRef<HTMLDivElement>(null);
  const [enlargedId, enlarge] = useState<string>();
  if (enlargedId && !widgets.has(enlargedId)) enlarge(undefined);
  const enlarged = widgets.get(enlargedId ?? '');
  const reveal = useReveal(scroller, enlargedId);

  function show(stage: Stage): void {
    if (!dequal(stage.view, exploration.view)) exploration.setView(stage.view);
    enlarge(stage.enlarged);
  }
  usePresenting(board.id, { view: exploration.view, enlarged: enlargedId }, scroller);
  useFollowing(board.id, show, scroller);
  useLinkedComment((sought) => openPanel({ kind: 'comments', sought }));

  const ownEditor = useAtomValue(boardEditorAtom(board.id));
  const editor = useAtomValue(canEditAtom) && !fullScreen.isOn ? ownEditor : undefined;
  const controls = useMemo(
    () => ({ boardId: board.id, board: live, editor, openPanel, showRows, enlarge }),
    [board.id, live, editor],
  );
  // So that the panel does not spring open again when a colleague restores the widget.
  if (panel?.kind === 'widget' && !widgets.has(panel.id)) openPanel(undefined);
  const configured = editor && panel?.kind === 'widget' ? widgets.get(panel.id) : undefined;

  return (
    <BoardContext value={controls}>
      <div className={clsx(styles.page, fullScreen.isOn && styles.fullScreen)}>
        <div ref={scroller} className={styles.board}>
          <div className={styles.top}>
            <BoardHeader
              board={board}
              widgets={widgets}
              panel={panel}
              fullScreen={fullScreen}
              unread={discussion.unread.length}
            />
            <FilterBar board={board} widgets={widgets} exploration={exploration} />
          </div>
          {widgets.size === 0 && <EmptyBoard />}
          <div className={styles.widgets}>
            {enlarged ? (
              <EnlargedWidget widget={enlarged} onPick={exploration.pick} />
            ) : (
              <BoardGrid widgets={widgets} onPick={exploration.pick} selectedId={configured?.id} />
            )}
          </div>
        </div>
        {editor && panel?.kind === 'add' && <AddPanel editor={editor} />}
        {editor && configured && (
          <WidgetPanel key={configured.id} editor={editor} widget={configured} />
        )}
        {panel?.kind === 'activity' && <ActivityPanel activity={activity} />}
        {panel?.kind === 'comments' && (
          <CommentsPanel
            {...panel}
            board={board}
            discussion={discussion}
            onReturn={(seen, widget) => {
              show({ view: seen });
              reveal(widget);
            }}
          />
        )}
      </div>
      {drill && <RowsDialog drill={drill} onClose={() => showRows(undefined)} />}
    </BoardContext>
  );
}

/** A mention's link names its comment. The address is put back, so that the same link works again. */
function useLinkedComment(open: (comment: string) => void): void {
  const [params, setParams] = useSearchParams();
  const comment = params.get('comment');
  const arrive = useEffectEvent((id: string) => {
    open(id);
    setParams({}, { replace: true });
  });
  useEffect(() => {
    if (comment) arrive(comment);
  }, [comment]);
}
