import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type DOMAttributes,
  type MouseEvent,
} from 'react';
import { commitDraft, startEditing } from './editing.ts';
import { selectRows } from './keys.ts';
import type { Spot } from './selection.ts';
import type { Grid } from './use-grid.ts';

/** How often a drag that is held past an edge scrolls on. */
const DRAG_SCROLL_MS = 60;

interface Point {
  clientX: number;
  clientY: number;
}

type Target = 'cells' | 'rows';

function spotAt({ clientX, clientY }: Point, grid: Grid): Spot {
  return { row: grid.rowAtPoint(clientY), column: grid.columnScroll.columnAtPoint(clientX) };
}

function selectTo(spot: Spot, target: Target, extend: boolean, grid: Grid): void {
  if (target === 'cells') return grid.moveTo(spot, { extend });
  selectRows(grid, extend ? grid.selection.anchor.row : spot.row, spot.row);
  grid.revealRow(spot.row);
}

function targetOf({ target }: MouseEvent): Target {
  return target instanceof Element && target.closest('[role=rowheader]') ? 'rows' : 'cells';
}

/** Handlers for the grid's body. A mouse drags out a range; a finger scrolls, and taps twice to edit. */
export function usePointer(grid: Grid): DOMAttributes<HTMLElement> {
  const [drag, setDrag] = useState<Target>();
  const press = useRef<Point & { isTouch: boolean; hasMoved: boolean }>(undefined);

  function extend(): void {
    if (!drag || !press.current?.hasMoved) return;
    const spot = spotAt(press.current, grid);
    const { focus } = grid.selection;
    if (spot.row !== focus.row || spot.column !== focus.column) selectTo(spot, drag, true, grid);
  }

  const keepDragging = useEffectEvent(extend);
  useEffect(() => {
    if (!drag) return undefined;
    const timer = setInterval(() => keepDragging(), DRAG_SCROLL_MS);
    return () => clearInterval(timer);
  }, [drag]);

  return {
    onPointerDown(event) {
      const { clientX, clientY } = event;
      const isTouch = event.pointerType === 'touch';
      press.current = { clientX, clientY, isTouch, hasMoved: false };
      if (isTouch || event.button !== 0 || grid.draft) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setDrag(targetOf(event));
    },
    // A tap also raises this, and a finger that scrolls does not.
    onMouseDown(event) {
      event.preventDefault();
      if (event.button !== 0 || !commitDraft(grid)) return;
      const hadFocus = grid.scroller?.contains(document.activeElement);
      grid.focus();
      // Text left selected elsewhere would be copied in place of the cells.
      getSelection()?.removeAllRanges();
      const spot = spotAt(event, grid);
      const target = drag ?? targetOf(event);
      const { anchor } = grid.selection;
      const isActive =
        target === 'cells' && spot.row === anchor.row && spot.column === anchor.column;
      const isSecondPress = event.detail === 2 || (press.current?.isTouch && hadFocus);
      if (isActive && isSecondPress) startEditing(grid);
      else selectTo(spot, target, event.shiftKey, grid);
    },
    onPointerMove({ clientX, clientY }) {
      if (!drag || grid.draft) return;
      press.current = { clientX, clientY, isTouch: false, hasMoved: true };
      extend();
    },
    onLostPointerCapture: () => setDrag(undefined),
  };
}
