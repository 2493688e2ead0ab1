import { useAtomValue } from 'jotai';
import { useEffect, useEffectEvent, type RefObject } from 'react';
import type { BoardView } from '../../model/board.ts';
import { store } from '../state/store.ts';
import {
  isPresentingAtom,
  leaderAtom,
  ownPresentationAtom,
  ownStageAtom,
  pointers,
  scrolls,
  stages,
} from './presentation.ts';
import { applyScroll, bringIntoSight, readScroll } from './scroll.ts';

/** What someone has on show of a board. */
export interface Stage {
  view: BoardView;
  enlarged?: string;
}

/** Tells followers, and any screen, what the presenter has on show. */
export function usePresenting(
  board: string,
  { view, enlarged }: Stage,
  scroller: RefObject<HTMLElement | null>,
): void {
  const isPresenting = useAtomValue(isPresentingAtom);

  useEffect(() => {
    const element = scroller.current;
    if (!isPresenting || !element) return undefined;
    store.set(ownPresentationAtom, (own) => (own && own.board !== board ? { ...own, board } : own));
    stages.share(board, { view, enlarged });

    function shareScroll(): void {
      const spot = readScroll(element!);
      const widget = enlarged ?? spot?.widget;
      const told = store.get(ownStageAtom);
      scrolls.share(board, spot);
      if (
        told?.view !== view ||
        told.widget !== widget ||
        told.enlarged !== Boolean(enlarged) ||
        told.board !== board
      )
        store.set(ownStageAtom, { board, view, widget, enlarged: Boolean(enlarged) });
    }
    shareScroll();
    element.addEventListener('scroll', shareScroll, { passive: true });
    return () => element.removeEventListener('scroll', shareScroll);
  }, [isPresenting, board, view, enlarged, scroller]);

  useEffect(() => {
    const element = scroller.current;
    if (!isPresenting || !element) return undefined;
    const stopped = new AbortController();
    function point({ target, clientX, clientY }: PointerEvent): void {
      const figure = (target as Element).closest<HTMLElement>('[data-widget]');
      if (!figure) return pointers.share(board, null);
      const { left, top, width, height } = figure.getBoundingClientRect();
      pointers.share(board, {
        widget: figure.dataset.widget!,
        x: (clientX - left) / width,
        y: (clientY - top) / height,
      });
    }
    for (const event of ['pointermove', 'pointerdown', 'pointerleave'] as const)
      element.addEventListener(event, point, { signal: stopped.signal });
    return () => {
      stopped.abort();
      for (const signal of [stages, scrolls, pointers]) signal.share(board, null);
    };
  }, [isPresenting, board, scroller]);
}

/** Shows what the presenter has on show, for as long as they are followed. */
export function useFollowing(
  board: string,
  show: (stage: Stage) => void,
  scroller: RefObject<HTMLElement | null>,
): void {
  const leader = useAtomValue(leaderAtom);
  const adopt = useEffectEvent(show);

  useEffect(() => {
    const element = scroller.current;
    if (!leader || !element) return undefined;
    const [stagesAtom, scrollsAtom] = [stages.atom(board), scrolls.atom(board)];
    const pointersAtom = pointers.atom(board);
    const isLeaders = ({ peer }: { peer: { key: string } }): boolean => peer.key === leader;
    function takeStage(): void {
      const stage = store.get(stagesAtom).find(isLeaders)?.value;
      if (stage) adopt(stage);
    }
    function takeScroll(): void {
      // A presenter who has left the board has no place on it.
      if (store.get(stagesAtom).some(isLeaders))
        applyScroll(element!, store.get(scrollsAtom).find(isLeaders)?.value);
    }
    // A phone has room for less of the board than the presenter sees.
    let pointedAt: string | undefined;
    function takePointer(): void {
      const widget = store.get(pointersAtom).find(isLeaders)?.value.widget;
      if (!widget || widget === pointedAt) return;
      pointedAt = widget;
      bringIntoSight(element!, widget);
    }
    // Widgets may not be in their places yet, as when one has just stopped being enlarged.
    const resizes = new ResizeObserver(takeScroll);
    resizes.observe(element.lastElementChild!);
    const stops = [
      store.sub(stagesAtom, takeStage),
      store.sub(scrollsAtom, takeScroll),
      store.sub(stagesAtom, takeScroll),
      store.sub(pointersAtom, takePointer),
    ];
    takeStage();
    return () => {
      resizes.disconnect();
      for (const stop of stops) stop();
    };
  }, [leader, board, scroller]);
}
