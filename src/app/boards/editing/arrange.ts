import { MAX_WIDGET_ROWS, type Place } from '../../../model/board.ts';
import { GRID_COLUMNS, type Size } from '../../../widgets/contract.ts';
import { isWidgetKind, SPECS } from '../../../widgets/specs.ts';
import { layoutRows, resolveLayout, type Placed } from '../layout.ts';

export interface Step {
  dx: number;
  dy: number;
}

/** Sorts a widget ahead of, or behind, the others that start in a row. */
const HALF_ROW = 0.5;

export function minSizeOf(kind: string): Size {
  return isWidgetKind(kind) ? SPECS[kind].minSize : { w: 2, h: 2 };
}

/** The layout after one step by keyboard: a column sideways, or past the next widget up or down. */
export function moveByStep(layout: readonly Placed[], moved: Placed, { dx, dy }: Step): Placed[] {
  const inLine = layout.filter((other) => shareColumns(other, moved));
  const above = inLine.findLast((other) => other.y < moved.y) ?? moved;
  const below = inLine.find((other) => other.y > moved.y) ?? moved;
  const y = dy > 0 ? below.y + HALF_ROW : (dy < 0 ? above : moved).y - HALF_ROW;
  return withItem(layout, { ...moved, x: clamp(moved.x + dx, 0, GRID_COLUMNS - moved.w), y });
}

export function resizeByStep(
  layout: readonly Placed[],
  resized: Placed,
  { dx, dy }: Step,
  least: Size,
): Placed[] {
  return withItem(layout, {
    ...resized,
    y: resized.y - HALF_ROW,
    w: clamp(resized.w + dx, least.w, GRID_COLUMNS - resized.x),
    h: clamp(resized.h + dy, least.h, MAX_WIDGET_ROWS),
  });
}

/** The highest, then leftmost, gap that takes a widget of this size, from a given row down. */
export function freePlace(layout: readonly Place[], { w, h }: Size, fromRow = 0): Place {
  const rows = [fromRow, ...layout.map((item) => item.y + item.h).filter((y) => y > fromRow)];
  for (const y of rows.toSorted((a, b) => a - b)) {
    for (let x = 0; x + w <= GRID_COLUMNS; x++) {
      const place = { x, y, w, h };
      if (!layout.some((item) => overlap(item, place))) return place;
    }
  }
  return { x: 0, y: layoutRows(layout), w, h };
}

export function overlap(a: Place, b: Place): boolean {
  return shareColumns(a, b) && a.y < b.y + b.h && b.y < a.y + a.h;
}

function shareColumns(a: Place, b: Place): boolean {
  return a.x < b.x + b.w && b.x < a.x + a.w;
}

function withItem(layout: readonly Placed[], item: Placed): Placed[] {
  return resolveLayout(layout.map((other) => (other.id === item.id ? item : other)));
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
