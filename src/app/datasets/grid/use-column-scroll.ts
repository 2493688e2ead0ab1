import { useVirtualizer, type VirtualItem } from '@tanstack/react-virtual';
import { useLayoutEffect } from 'react';
import type { GridHeader } from './use-grid-table.ts';

export interface ColumnScroll {
  /** The columns to draw. The list keeps its identity until they change. */
  items: VirtualItem[];
  /** Of the row numbers and all the columns. */
  width: number;
  boxOf: (column: number) => { left: number; width: number };
  revealColumn: (column: number) => void;
  columnAtPoint: (clientX: number) => number;
}

export function useColumnScroll(
  scroller: HTMLElement | null,
  headers: GridHeader[],
  gutter: number,
): ColumnScroll {
  const sizeOf = (column: number): number => headers[column]?.getSize() ?? 0;
  // oxlint-disable-next-line react/incompatible-library -- the build has no React Compiler
  const virtualizer = useVirtualizer({
    horizontal: true,
    count: headers.length,
    getScrollElement: () => scroller,
    estimateSize: sizeOf,
    paddingStart: gutter,
    overscan: 3,
  });
  const sizes = headers.map((header) => header.getSize()).join();
  useLayoutEffect(() => virtualizer.measure(), [virtualizer, sizes]);

  const boxOf: ColumnScroll['boxOf'] = (column) => ({
    left: gutter + (headers[column]?.column.getStart() ?? 0),
    width: sizeOf(column),
  });

  return {
    items: virtualizer.getVirtualItems(),
    width: virtualizer.getTotalSize(),
    boxOf,
    revealColumn(column) {
      if (!scroller) return;
      const { left, width } = boxOf(column);
      const showingItsEnd = Math.max(scroller.scrollLeft, left + width - scroller.clientWidth);
      scroller.scrollTo({ left: Math.min(showingItsEnd, left - gutter) });
    },
    columnAtPoint(clientX) {
      if (!scroller) return 0;
      const x = clientX - scroller.getBoundingClientRect().left + scroller.scrollLeft;
      return virtualizer.getVirtualItemForOffset(x)?.index ?? 0;
    },
  };
}
