import type { ColumnSizingState } from '@tanstack/react-table';
import { atomFamily } from 'jotai-family';
import { atomWithStorage } from 'jotai/utils';
import type { Column } from '../../../model/column.ts';
import { formatCell, formatNumber } from '../../../model/format.ts';
import type { Row } from '../../../model/row.ts';
import { clamp } from './scaled-scroll.ts';

const CHARACTER_WIDTH = 7.6;
const CELL_PADDING = 24;
/** The type's icon, the sort arrow and the menu's button. */
const HEADER_CONTROLS = 78;
const FIRST_WIDTH = { min: 110, max: 340 };

/** The widths that this browser's user has set, by dataset. */
export const columnWidthsAtom = atomFamily((datasetId: string) =>
  atomWithStorage<ColumnSizingState>(`tallywall-widths:${datasetId}`, {}, undefined, {
    getOnInit: true,
  }),
);

/** Wide enough for the column's name and its sampled cells, within reason. */
export function firstWidth(column: Column, sample: Row[]): number {
  const lengths = sample.map(([, cells]) => formatCell(cells[column.id], column, 'UTC').length);
  const cells = Math.max(0, ...lengths) * CHARACTER_WIDTH + CELL_PADDING;
  const header = column.name.length * CHARACTER_WIDTH + HEADER_CONTROLS;
  return Math.round(clamp(Math.max(cells, header), FIRST_WIDTH.min, FIRST_WIDTH.max));
}

/** The width of the row numbers. */
export function gutterWidth(rowCount: number): number {
  return Math.round(Math.max(formatNumber(rowCount).length, 3) * CHARACTER_WIDTH + 18);
}
