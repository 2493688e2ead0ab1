import type { Place } from '../../model/board.ts';
import { GRID_COLUMNS } from '../../widgets/contract.ts';
import { layoutRows, resolveLayout, type Placed } from '../boards/layout.ts';

export type Orientation = 'landscape' | 'portrait';

/** With more rows than this on one page, text would be too small to read across a room. */
const MOST_ROWS: Record<Orientation, number> = { landscape: 20, portrait: 36 };
const HALF_WIDTH = GRID_COLUMNS / 2;

export function orientationOf({
  width,
  height,
}: Record<'width' | 'height', number | null>): Orientation {
  return Number(height) > Number(width) ? 'portrait' : 'landscape';
}

/** Cuts a board into pages, each of which fills a screen. An empty board has one empty page. */
export function wallPages<Item extends Placed>(
  widgets: Iterable<Item>,
  orientation: Orientation,
): Item[][] {
  const mostRows = MOST_ROWS[orientation];
  const layout = resolveLayout(widgets).map((it) => ({ ...it, h: Math.min(it.h, mostRows) }));
  return paginate(orientation === 'portrait' ? narrowed(layout) : layout, mostRows).map(stretched);
}

/** In reading order, small widgets two abreast and the others across the whole width. */
function narrowed<Item extends Placed>(layout: Item[]): Item[] {
  let cell = 0;
  return layout.map((item) => {
    const cells = item.w <= 4 && item.h <= 4 ? 1 : 2;
    if (cells === 2) cell += cell % 2;
    const place = { x: (cell % 2) * HALF_WIDTH, y: Math.floor(cell / 2), w: cells * HALF_WIDTH };
    cell += cells;
    return { ...item, ...place };
  });
}

function paginate<Item extends Placed>(items: Item[], mostRows: number): Item[][] {
  const layout = resolveLayout(items);
  const rows = layoutRows(layout);
  if (rows <= mostRows) return [layout];

  // A cut goes between widgets where it can, and leaves pages of about the same height.
  const evenCut = rows / Math.ceil(rows / mostRows);
  const costOf = (cut: number): number =>
    layout.filter(({ y, h }) => y < cut && y + h > cut).length * rows + Math.abs(cut - evenCut);
  const [cut = mostRows] = layout
    .map(({ y, h }) => y + h)
    .filter((bottom) => bottom <= mostRows)
    .toSorted((a, b) => costOf(a) - costOf(b));
  const page = layout.filter(({ y, h }) => y + h <= cut);
  const rest = layout.filter(({ y, h }) => y + h > cut);
  return [page, ...paginate(rest, mostRows)];
}

function overlap(a: Place, b: Place): boolean {
  return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

const GROWTHS: ((place: Place) => Place)[] = [
  ({ x, y, w, h }) => ({ x, y, w: w + 1, h }),
  ({ x, y, w, h }) => ({ x: x - 1, y, w: w + 1, h }),
  ({ x, y, w, h }) => ({ x, y, w, h: h + 1 }),
];

/** Grows widgets into the empty cells beside and below them. */
function stretched<Item extends Placed>(page: Item[]): Item[] {
  const rows = layoutRows(page);
  const items = page.map((item) => ({ ...item }));
  const isFree = (place: Place, own: Item): boolean =>
    place.x >= 0 &&
    place.x + place.w <= GRID_COLUMNS &&
    place.y + place.h <= rows &&
    items.every((other) => other === own || !overlap(place, other));

  for (const grow of GROWTHS) {
    for (const item of items) {
      while (isFree(grow(item), item)) Object.assign(item, grow(item));
    }
  }
  return items;
}
