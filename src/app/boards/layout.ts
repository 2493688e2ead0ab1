import type { CSSProperties } from 'react';
import type { Place } from '../../model/board.ts';
import { GRID_COLUMNS } from '../../widgets/contract.ts';

export interface Placed extends Place {
  id: string;
}

/**
 * Turns stored positions, which overlap after simultaneous moves, into the layout that every
 * browser shows. Widgets keep their columns and rise as far as they can, the highest first.
 * The result is in reading order, and does not depend on the order given.
 */
export function resolveLayout<Item extends Placed>(items: Iterable<Item>): Item[] {
  const filledRows = Array.from({ length: GRID_COLUMNS }, () => 0);
  const placed = [...items].toSorted(inReadingOrder).map((item) => {
    const x = Math.min(item.x, GRID_COLUMNS - item.w);
    const y = Math.max(...filledRows.slice(x, x + item.w));
    filledRows.fill(y + item.h, x, x + item.w);
    return { ...item, x, y };
  });
  return placed.toSorted(inReadingOrder);
}

export function layoutRows(layout: readonly Place[]): number {
  return Math.max(0, ...layout.map(({ y, h }) => y + h));
}

/** Not `localeCompare`, which may differ between browsers. */
function inReadingOrder(a: Placed, b: Placed): number {
  return a.y - b.y || a.x - b.x || (a.id < b.id ? -1 : 1);
}

/** For wherever CSS places the widgets: on paper, phones and links. */
export function cellStyle({ x, y, w, h }: Place): CSSProperties {
  return {
    '--x': x + 1,
    '--y': y + 1,
    '--w': w,
    '--h': h,
    '--stacked-h': Math.min(h, 10),
  } as CSSProperties;
}

/** Two of these fit side by side on a phone. */
export function isSmall({ w, h }: Place): boolean {
  return w <= 4 && h <= 3;
}
