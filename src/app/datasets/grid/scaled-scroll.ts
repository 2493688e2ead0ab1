/*
 * Browsers cap an element's height, so a long list scrolls in a shorter box and its rows are drawn
 * `shift` pixels above where they belong. Small steps keep the shift, so that a wheel moves pixel
 * for pixel. A jump, such as a drag of the scroll bar, lands in proportion.
 */

/** Under every browser's cap, even at three device pixels to one. */
export const MAX_BOX_HEIGHT = 8_000_000;
/** This near either end the box and the list move as one, so both reach their ends together. */
const END_ZONE = 200_000;
const LONGEST_STEP = 2500;

export interface Extent {
  listHeight: number;
  viewHeight: number;
}

/** The list's pixel at the top of the view is `scrollTop + shift`. */
export interface ScrollPosition {
  scrollTop: number;
  shift: number;
}

export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(value, max));
}

export function boxHeight(listHeight: number): number {
  return Math.min(listHeight, MAX_BOX_HEIGHT);
}

function spans({ listHeight, viewHeight }: Extent): { travel: number; excess: number } {
  const box = boxHeight(listHeight);
  return { travel: Math.max(box - viewHeight, 0), excess: listHeight - box };
}

function shiftAt(offset: number, travel: number, excess: number): number {
  if (excess === 0) return 0;
  return Math.round(excess * clamp((offset - END_ZONE) / (travel - 2 * END_ZONE), 0, 1));
}

/** Where the list stands after the browser has scrolled the box. */
export function afterScroll(
  before: ScrollPosition,
  scrollTop: number,
  extent: Extent,
): ScrollPosition {
  const { travel, excess } = spans(extent);
  const isStep = Math.abs(scrollTop - before.scrollTop) <= LONGEST_STEP;
  const isAtAnEnd = scrollTop < 1 || scrollTop > travel - 1;
  const shift =
    isStep && !isAtAnEnd ? Math.min(before.shift, excess) : shiftAt(scrollTop, travel, excess);
  return { scrollTop, shift };
}

/** The position that shows this pixel of the list at the top, with the scroll bar in proportion. */
export function positionAt(listTop: number, extent: Extent): ScrollPosition {
  const { travel, excess } = spans(extent);
  const top = clamp(listTop, 0, travel + excess);
  const shift = shiftAt(top, travel + excess, excess);
  return { scrollTop: top - shift, shift };
}
