import { useEffectEvent, useLayoutEffect, useRef } from 'react';
import { flushSync } from 'react-dom';
import { afterScroll, positionAt, type Extent, type ScrollPosition } from './scaled-scroll.ts';

export const ROW_HEIGHT = 32;
export const HEADER_HEIGHT = 36;
/** The drawn rows change this many at a time, which spares most scroll events a render. */
const ROWS_PER_RENDER = 4;

export interface Viewport {
  /** At, or a little before, the first visible row. */
  first: number;
  /** Enough from there to fill the view. */
  count: number;
  /** See scaled-scroll.ts. */
  shift: number;
}

export const FIRST_VIEWPORT: Viewport = { first: 0, count: 40, shift: 0 };

export interface RowScroll {
  revealRow: (row: number) => void;
  scrollByRows: (count: number) => void;
  /** How many whole rows fit the view. */
  pageRows: () => number;
  rowAtPoint: (clientY: number) => number;
}

/**
 * Rows have one height, so arithmetic finds the visible ones. TanStack Virtual, which the columns
 * use, would keep a measurement for each of millions and cannot scroll past a browser's cap.
 */
export function useRowScroll(
  scroller: HTMLElement | null,
  rowCount: number,
  setViewport: (update: (viewport: Viewport) => Viewport) => void,
): RowScroll {
  const position = useRef<ScrollPosition>({ scrollTop: 0, shift: 0 });
  const listTop = (): number => (scroller?.scrollTop ?? 0) + position.current.shift;
  const extent = (): Extent => ({
    listHeight: rowCount * ROW_HEIGHT,
    viewHeight: Math.max((scroller?.clientHeight ?? 0) - HEADER_HEIGHT, ROW_HEIGHT),
  });

  function publish(next: ScrollPosition): void {
    position.current = next;
    const { scrollTop, shift } = next;
    const batch = Math.floor(Math.max(scrollTop + shift, 0) / ROW_HEIGHT / ROWS_PER_RENDER);
    const first = batch * ROWS_PER_RENDER;
    const count = Math.ceil(extent().viewHeight / ROW_HEIGHT) + ROWS_PER_RENDER;
    setViewport((old) =>
      old.first === first && old.count === count && old.shift === shift
        ? old
        : { first, count, shift },
    );
  }

  function scrollTo(top: number): void {
    const next = positionAt(top, extent());
    scroller?.scrollTo({ top: next.scrollTop });
    publish(next);
  }

  const measure = useEffectEvent(() =>
    publish(afterScroll(position.current, scroller?.scrollTop ?? 0, extent())),
  );
  // Steps leave the scroll bar out of proportion, which is put right when they stop.
  const realign = useEffectEvent(() => {
    const { shift } = positionAt(listTop(), extent());
    if (Math.abs(shift - position.current.shift) > ROW_HEIGHT) scrollTo(listTop());
  });

  useLayoutEffect(() => {
    if (!scroller) return undefined;
    const listening = new AbortController();
    const { signal } = listening;
    scroller.addEventListener('scroll', () => flushSync(() => measure()), { signal });
    scroller.addEventListener('scrollend', () => flushSync(() => realign()), { signal });
    const observer = new ResizeObserver(() => measure());
    observer.observe(scroller);
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, [scroller]);

  useLayoutEffect(() => measure(), [rowCount]);

  return {
    revealRow(row) {
      const top = row * ROW_HEIGHT;
      const lowest = top + ROW_HEIGHT - extent().viewHeight;
      if (listTop() > top) scrollTo(top);
      else if (listTop() < lowest) scrollTo(lowest);
    },
    scrollByRows: (count) => scrollTo(listTop() + count * ROW_HEIGHT),
    pageRows: () => Math.floor(extent().viewHeight / ROW_HEIGHT),
    rowAtPoint(clientY) {
      const rowsTop = (scroller?.getBoundingClientRect().top ?? 0) + HEADER_HEIGHT;
      return Math.floor((clientY - rowsTop + listTop()) / ROW_HEIGHT);
    },
  };
}
