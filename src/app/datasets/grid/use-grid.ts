import type { SortingState } from '@tanstack/react-table';
import { useAtomValue } from 'jotai';
import { useEffectEvent, useLayoutEffect, useMemo, useState } from 'react';
import { localeContext, type CellContext } from '../../../formats/cells.ts';
import type { Dataset } from '../../../model/dataset.ts';
import type { HeldRow } from '../../../model/query.ts';
import { calendarAtom } from '../../state/atoms.ts';
import { columnsAtom } from '../../state/live-datasets.ts';
import { gutterWidth } from './column-widths.ts';
import { absenceOf, pinAt, type Pin, type Spot } from './selection.ts';
import { useColumnScroll, type ColumnScroll } from './use-column-scroll.ts';
import { useCursor, type Cursor } from './use-cursor.ts';
import { useGridTable, type GridTable } from './use-grid-table.ts';
import { useHistory, type Edits } from './use-history.ts';
import { FIRST_VIEWPORT, useRowScroll, type RowScroll, type Viewport } from './use-row-scroll.ts';
import { isSameRow, useSheet, type Sheet, type View } from './use-sheet.ts';

export interface GridOptions extends Pick<View, 'filter' | 'search'> {
  dataset: Dataset;
  /** Why its cells cannot be changed, if they cannot. */
  readOnlyReason?: string;
  /** Lifts the filter and the search, which would hide a new row. */
  showAllRows?: () => void;
}

/** Everything that a grid's parts and commands share, as of one render. */
export interface Grid extends GridOptions, Cursor, Edits, RowScroll {
  sheet: Sheet;
  table: GridTable;
  context: CellContext;
  viewport: Viewport;
  gutter: number;
  columnScroll: ColumnScroll;
  scroller: HTMLElement | null;
  setScroller: (element: HTMLElement | null) => void;
  /** Selects a spot, or stretches the selection to it, and scrolls it into view. */
  moveTo: (spot: Spot, options?: { extend: boolean }) => void;
  /** Selects a row by its id, and scrolls to it once the worker has said where it is. */
  seek: (pin: Pin) => void;
  /** Keeps a row that is being edited where it stands, until the active cell leaves it. */
  hold: (pin: Pin) => void;
  focus: () => void;
  /** False while a cell's editor has the focus. */
  hasFocus: () => boolean;
}

export function useGrid(options: GridOptions): Grid {
  const { dataset, filter, search } = options;
  const { timeZone, locale } = useAtomValue(calendarAtom);
  const context = useMemo(() => localeContext(timeZone, locale ?? undefined), [timeZone, locale]);
  const columns = useAtomValue(columnsAtom(dataset.id)) ?? dataset.columns;

  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [viewport, setViewport] = useState(FIRST_VIEWPORT);
  const [sorting, setSorting] = useState<SortingState>([]);
  const view = useMemo(() => {
    const sort = sorting
      .filter(({ id }) => columns.some((column) => column.id === id))
      .map(({ id, desc }) => ({ column: id, descending: desc }));
    return { filter, search, sort };
  }, [filter, search, sorting, columns]);

  const viewSignature = JSON.stringify(view);
  const [holding, setHolding] = useState<{ row: HeldRow; viewSignature: string }>();
  const held = holding?.viewSignature === viewSignature ? holding.row : undefined;
  const sheet = useSheet(dataset.id, columns, view, held, viewport);
  const table = useGridTable(sheet, sorting, setSorting);
  const gutter = gutterWidth(dataset.row_count);
  const rowScroll = useRowScroll(scroller, sheet.rowCount, setViewport);
  const columnScroll = useColumnScroll(scroller, table.getFlatHeaders(), gutter);
  const cursor = useCursor(sheet);

  function reveal({ row, column }: Spot): void {
    rowScroll.revealRow(row);
    columnScroll.revealColumn(column);
  }

  function hold({ rowId, row }: Pin): void {
    const canMove = Boolean(filter || search) || view.sort.length > 0;
    if (canMove && rowId !== undefined)
      setHolding({ row: { id: rowId, position: row }, viewSignature });
  }

  const { anchor } = cursor.selection;
  if (holding && !isSameRow(held?.id, anchor.rowId)) setHolding(undefined);
  // Nor does a colleague's change filter a row away from under an open editor.
  if (!held && cursor.draft && absenceOf(anchor, cursor.layout) === 'filtered') hold(anchor);

  // Another sort, filter or search starts from its first row.
  const restart = useEffectEvent(() => {
    if (cursor.draft) return;
    cursor.select({ row: 0, column: cursor.selection.anchor.column });
    rowScroll.revealRow(0);
  });
  useLayoutEffect(() => restart(), [viewSignature]);

  // The view goes after the row of an open editor, or one that was sought, when that moves.
  const [sought, setSought] = useState<Pin>();
  if (sought && sought.rowId !== anchor.rowId) setSought(undefined);
  const followed = cursor.draft?.pin ?? (sought && anchor);
  const revealFollowed = useEffectEvent(() => followed && reveal(followed));
  const followedRow = followed && Math.min(followed.row, sheet.rowCount - 1);
  useLayoutEffect(() => revealFollowed(), [followedRow, sought]);

  const gridElement = (): HTMLElement | null | undefined => scroller?.querySelector('[role=grid]');

  return {
    ...options,
    ...cursor,
    ...useHistory(dataset.id),
    ...rowScroll,
    sheet,
    table,
    context,
    viewport,
    gutter,
    columnScroll,
    scroller,
    setScroller,
    moveTo(spot, { extend } = { extend: false }) {
      const pin = pinAt(spot, cursor.layout);
      cursor.setPins(extend ? cursor.selection.anchor : pin, pin);
      reveal(pin);
    },
    seek(pin) {
      cursor.setPins(pin);
      setSought(pin);
    },
    hold,
    focus: () => gridElement()?.focus({ preventScroll: true }),
    hasFocus: () => gridElement()?.matches(':focus') ?? false,
  };
}
