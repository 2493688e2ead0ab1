import type { RowPlace } from '../../../client/datasets/worker-dataset.ts';
import type { ColumnId } from '../../../model/column.ts';
import type { RowId } from '../../../model/row.ts';
import { clamp } from './scaled-scroll.ts';

/*
 * TanStack Table's own cell selection drops a range whose corner is not among the rows it holds,
 * and it holds only a window of them. So ranges are kept here, by position and by id.
 */

export interface Spot {
  row: number;
  column: number;
}

/** A spot that stays with its row and column when they move. Its row's id comes once loaded. */
export interface Pin extends Spot {
  rowId?: RowId;
  columnId?: ColumnId;
  /** Set by someone who is deleting its row, and expects to be on the next. */
  movesOn?: boolean;
}

export interface Selection {
  /** The active cell. */
  anchor: Pin;
  /** The corner that Shift moves. */
  focus: Pin;
  /** How many rows there were when it last settled. */
  rowCount: number;
}

/** All four edges are included. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export type Absence = 'filtered' | 'deleted' | 'column-deleted';

/** What is known of where rows and columns stand. */
export interface Layout {
  rowCount: number;
  columnIds: ColumnId[];
  idAt: (row: number) => RowId | undefined;
  /** Nothing until the worker has said. */
  placeOf: (id: RowId) => RowPlace | undefined;
}

export function pinAt(spot: Spot, { rowCount, columnIds, idAt }: Layout): Pin {
  const row = clamp(spot.row, 0, rowCount - 1);
  const column = clamp(spot.column, 0, columnIds.length - 1);
  return { row, column, rowId: idAt(row), columnId: columnIds[column] };
}

export function rangeOf({ anchor, focus }: Pick<Selection, 'anchor' | 'focus'>): Range {
  return {
    top: Math.min(anchor.row, focus.row),
    left: Math.min(anchor.column, focus.column),
    bottom: Math.max(anchor.row, focus.row),
    right: Math.max(anchor.column, focus.column),
  };
}

export function heightOf({ top, bottom }: Range): number {
  return bottom - top + 1;
}

function keepingIdentity(pin: Pin, next: Pin): Pin {
  const keys = ['row', 'column', 'rowId', 'columnId'] as const;
  return keys.every((key) => pin[key] === next[key]) ? pin : next;
}

/** Moves a pin to where its row and column now are. If one has left, the pin keeps its id. */
export function trackPin(pin: Pin, layout: Layout): Pin {
  const rowId = pin.rowId ?? layout.idAt(pin.row);
  const place = rowId === undefined ? undefined : layout.placeOf(rowId);
  const column = layout.columnIds.indexOf(pin.columnId ?? '');
  return keepingIdentity(pin, {
    ...pin,
    rowId,
    row: typeof place === 'number' ? place : pin.row,
    column: column < 0 ? pin.column : column,
  });
}

/** Why a pin's row is not in the view, if it is known not to be. */
export function absenceOf({ rowId }: Pin, layout: Layout): 'filtered' | 'deleted' | undefined {
  const place = rowId === undefined ? undefined : layout.placeOf(rowId);
  return typeof place === 'string' ? place : undefined;
}

export function hasLostColumn({ columnId }: Pin, layout: Layout): boolean {
  return columnId !== undefined && !layout.columnIds.includes(columnId);
}

/** Why a pin's cell is not in the view, if it is known not to be. */
export function cellAbsenceOf(pin: Pin, layout: Layout): Absence | undefined {
  return absenceOf(pin, layout) ?? (hasLostColumn(pin, layout) ? 'column-deleted' : undefined);
}

/**
 * Tracks a pin within the grid's edges. It never takes another row or column by surprise: the next
 * key would change or delete that.
 */
function settlePin(pin: Pin, layout: Layout): Pin {
  const tracked = trackPin(pin, layout);
  const fresh = pinAt(tracked, layout);
  const isAbsent = absenceOf(tracked, layout) !== undefined;
  const isFree =
    tracked.rowId === undefined || (isAbsent && (pin.movesOn || layout.rowCount === 0));
  if (isFree) return keepingIdentity(pin, fresh);
  const row = isAbsent ? fresh.row : tracked.row;
  const { columnId } = hasLostColumn(tracked, layout) ? tracked : fresh;
  return keepingIdentity(pin, { ...tracked, ...fresh, row, rowId: tracked.rowId, columnId });
}

/** Returns the same object if nothing moved. */
export function settleSelection(selection: Selection, layout: Layout): Selection {
  const { rowCount } = layout;
  const anchor = settlePin(selection.anchor, layout);
  let focus = settlePin(selection.focus, layout);
  // Without a corner, nothing says where the range ended.
  const hasLostCorner = cellAbsenceOf(anchor, layout) ?? cellAbsenceOf(focus, layout);
  if (hasLostCorner) focus = keepingIdentity(selection.focus, anchor);
  const isStill = anchor === selection.anchor && focus === selection.focus;
  if (isStill && rowCount === selection.rowCount) return selection;

  // A corner that was sorted far away must not drag rows that nobody chose into the range.
  const growth = heightOf(rangeOf({ anchor, focus })) - heightOf(rangeOf(selection));
  const isTorn = growth > Math.max(rowCount - selection.rowCount, 0);
  return { anchor, focus: isTorn ? anchor : focus, rowCount };
}

/** Where a key leads from a spot, past the edges if need be; nothing if it is no such key. */
export function spotAfterKey(
  { row, column }: Spot,
  key: string,
  { toEdge, pageRows }: { toEdge: boolean; pageRows: number },
): Spot | undefined {
  const step = toEdge ? Infinity : 1;
  switch (key) {
    case 'ArrowUp':
      return { row: row - step, column };
    case 'ArrowDown':
      return { row: row + step, column };
    case 'ArrowLeft':
      return { row, column: column - step };
    case 'ArrowRight':
      return { row, column: column + step };
    case 'PageUp':
      return { row: row - pageRows, column };
    case 'PageDown':
      return { row: row + pageRows, column };
    case 'Home':
      return { row: toEdge ? 0 : row, column: 0 };
    case 'End':
      return { row: toEdge ? Infinity : row, column: Infinity };
    default:
      return undefined;
  }
}

/** The next or previous cell in reading order; the spot itself at either end. */
export function spotAfterTab(spot: Spot, direction: 1 | -1, layout: Layout): Spot {
  const width = layout.columnIds.length;
  const index = clamp(spot.row * width + spot.column + direction, 0, layout.rowCount * width - 1);
  return { row: Math.floor(index / width), column: index % width };
}
