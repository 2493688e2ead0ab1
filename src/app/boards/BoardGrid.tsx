import clsx from 'clsx';
import { useMemo, useState, type CSSProperties, type ReactNode } from 'react';
import {
  GridLayout,
  useContainerWidth,
  type EventCallback,
  type LayoutItem,
} from 'react-grid-layout';
import { MAX_WIDGET_ROWS, type Widget } from '../../model/board.ts';
import { GRID_COLUMNS } from '../../widgets/contract.ts';
import { useBoard } from './board-context.ts';
import styles from './BoardGrid.module.css';
import { BoardWidget } from './BoardWidget.tsx';
import { minSizeOf } from './editing/arrange.ts';
import { arrangeWidgets } from './editing/widget-edits.ts';
import type { Exploration } from './exploring/use-board-view.ts';
import { cellStyle, isSmall, resolveLayout } from './layout.ts';
import { PageBreaks } from './on-screens/PageBreaks.tsx';
import { Cursors } from './together/Cursors.tsx';
import { useSharedFocus } from './together/signals.ts';
import { useDeletionNotice } from './together/use-deletion-notice.ts';

const GRID = {
  cols: GRID_COLUMNS,
  rowHeight: 40,
  margin: [12, 12],
  containerPadding: [0, 0],
} as const;
/** Below this many pixels the widgets stack in reading order. */
const NARROW = 540;
/** What a landscape sheet of A4 or Letter has between its margins, in pixels. */
const PAPER_WIDTH = 975;

interface BoardGridProps {
  widgets: ReadonlyMap<string, Widget>;
  onPick: Exploration['pick'];
  selectedId: string | undefined;
}

export function BoardGrid({ widgets, onPick, selectedId }: BoardGridProps): ReactNode {
  const { boardId, editor } = useBoard();
  const { width, containerRef, mounted } = useContainerWidth({ measureBeforeMount: true });
  const isNarrow = width < NARROW;
  const canDrag = editor !== undefined && !isNarrow;
  const layout = useMemo(() => resolveLayout(widgets.values()), [widgets]);

  const [drag, setDrag] = useState<{ id: string; among: BoardGridProps['widgets'] }>();
  // The grid waits for the drop for ever if what is dragged goes, so it is then started anew.
  const [abandonedDrags, setAbandonedDrags] = useState(0);
  if (drag && !widgets.has(drag.id)) {
    setDrag(undefined);
    setAbandonedDrags(abandonedDrags + 1);
  }
  const inHand = drag?.id ?? selectedId;
  useSharedFocus(boardId, inHand);
  useDeletionNotice(inHand === undefined ? undefined : widgets.get(inHand));
  const begin: EventCallback = (_items, item) =>
    setDrag(item ? { id: item.i, among: widgets } : undefined);
  const end: EventCallback = (items) => {
    const dropped = items.map(({ i, x, y, w, h }) => ({ id: i, x, y, w, h }));
    if (editor && drag) arrangeWidgets(editor, drag.id, drag.among, dropped);
    setDrag(undefined);
  };

  const isShown = mounted && widgets.size > 0;
  const sizing = { '--width': `${width}px`, '--print-zoom': Math.min(PAPER_WIDTH / width, 1) };
  return (
    <div ref={containerRef} className={styles.area} style={sizing as CSSProperties}>
      {isShown && (
        <GridLayout
          key={abandonedDrags}
          className={clsx(styles.grid, isNarrow && styles.stacked)}
          width={width}
          layout={layout.map(gridItem)}
          gridConfig={GRID}
          dragConfig={{ enabled: canDrag, handle: 'figcaption', cancel: 'button:not([data-grip])' }}
          resizeConfig={{ enabled: canDrag }}
          onDragStart={begin}
          onDragStop={end}
          onResizeStart={begin}
          onResizeStop={end}
        >
          {layout.map((placed) => (
            <div
              key={placed.id}
              style={cellStyle(placed)}
              data-small={isSmall(placed) || undefined}
            >
              <BoardWidget
                widget={widgets.get(placed.id) ?? placed}
                onPick={onPick}
                isSelected={placed.id === selectedId}
              />
            </div>
          ))}
        </GridLayout>
      )}
      {isShown && canDrag && !drag && <PageBreaks boardId={boardId} layout={layout} />}
      {isShown && !isNarrow && <Cursors boardId={boardId} area={containerRef} />}
    </div>
  );
}

function gridItem({ id, kind, x, y, w, h }: Widget): LayoutItem {
  const least = minSizeOf(kind);
  const limits = { minW: Math.min(least.w, w), minH: Math.min(least.h, h), maxH: MAX_WIDGET_ROWS };
  return { i: id, x, y, w, h, ...limits };
}
