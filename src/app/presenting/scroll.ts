import type { Spot } from './presentation.ts';

export function figureOf(scroller: HTMLElement, widget: string): HTMLElement | null {
  return scroller.querySelector(`[data-widget="${CSS.escape(widget)}"]`);
}

/** Where the board begins to show: under its header, where that stays in sight. */
function topEdgeOf(scroller: HTMLElement): number {
  const header = scroller.firstElementChild!.getBoundingClientRect();
  return Math.max(scroller.getBoundingClientRect().top, header.bottom);
}

/** The highest widget whose middle is in sight, and how far its top is above the edge. */
export function readScroll(scroller: HTMLElement): Spot | null {
  if (scroller.scrollTop === 0) return null;
  const edge = topEdgeOf(scroller);
  const [first] = [...scroller.querySelectorAll<HTMLElement>('[data-widget]')]
    .map((figure) => ({ widget: figure.dataset.widget!, box: figure.getBoundingClientRect() }))
    .filter(({ box }) => box.top + box.height / 2 > edge)
    .toSorted((a, b) => a.box.top - b.box.top);
  return first
    ? { widget: first.widget, x: 0, y: (edge - first.box.top) / first.box.height }
    : null;
}

export function applyScroll(scroller: HTMLElement, spot: Spot | undefined): void {
  const box = spot && figureOf(scroller, spot.widget)?.getBoundingClientRect();
  const top = box ? scroller.scrollTop + box.top + spot.y * box.height - topEdgeOf(scroller) : 0;
  scroller.scrollTo({ top, behavior: 'smooth' });
}

/** Only if its middle is out of sight, so that a window like the presenter's stays where theirs is. */
export function bringIntoSight(scroller: HTMLElement, widget: string): void {
  const box = figureOf(scroller, widget)?.getBoundingClientRect();
  if (!box) return;
  const [top, bottom] = [topEdgeOf(scroller), scroller.getBoundingClientRect().bottom];
  const middle = box.top + box.height / 2;
  if (middle < top || middle > bottom) applyScroll(scroller, { widget, x: 0, y: 0 });
}
