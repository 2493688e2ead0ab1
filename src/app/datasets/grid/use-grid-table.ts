import {
  columnResizingFeature,
  columnSizingFeature,
  createColumnHelper,
  rowSortingFeature,
  tableFeatures,
  useTable,
  type Header,
  type OnChangeFn,
  type ReactTable,
  type SortingState,
} from '@tanstack/react-table';
import { useAtom } from 'jotai';
import { useMemo, useState } from 'react';
import type { Row } from '../../../model/row.ts';
import { columnWidthsAtom, firstWidth } from './column-widths.ts';
import type { Sheet } from './use-sheet.ts';

const SAMPLE_ROWS = 50;

const features = tableFeatures({ columnSizingFeature, columnResizingFeature, rowSortingFeature });
const helper = createColumnHelper<typeof features, Row>();

export type GridTable = ReactTable<typeof features, Row>;
export type GridHeader = Header<typeof features, Row>;

/** The table model over a sheet's window. It holds the sort order; the worker does the sorting. */
export function useGridTable(
  sheet: Sheet,
  sorting: SortingState,
  onSortingChange: OnChangeFn<SortingState>,
): GridTable {
  const [columnSizing, onColumnSizingChange] = useAtom(columnWidthsAtom(sheet.datasetId));
  // Taken once, so that columns keep their widths while rows come and go.
  const [sample, setSample] = useState<Row[]>([]);
  if (sample.length === 0 && sheet.rows.length > 0) setSample(sheet.rows.slice(0, SAMPLE_ROWS));

  const columns = useMemo(
    () =>
      helper.columns(
        sheet.columns.map((column) =>
          helper.accessor(([, cells]) => cells[column.id], {
            id: column.id,
            header: column.name,
            size: firstWidth(column, sample),
          }),
        ),
      ),
    [sheet.columns, sample],
  );

  return useTable({
    features,
    columns,
    data: sheet.rows,
    getRowId: ([id]) => String(id),
    defaultColumn: { minSize: 64, maxSize: 1200 },
    columnResizeMode: 'onChange',
    manualSorting: true,
    sortDescFirst: false,
    state: { sorting, columnSizing },
    onSortingChange,
    onColumnSizingChange,
  });
}
