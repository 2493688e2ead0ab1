import { dequal } from 'dequal';
import { useMemo } from 'react';
import { liveDataset } from '../../../client/datasets/live-dataset.ts';
import type { LocatingResult, RowPlace } from '../../../client/datasets/worker-dataset.ts';
import type { Column } from '../../../model/column.ts';
import type { HeldRow, RowsQuery } from '../../../model/query.ts';
import type { QueryProblem } from '../../../model/result.ts';
import type { Row, RowId } from '../../../model/row.ts';
import { client } from '../../state/client.ts';
import { useLiveQueries } from '../../state/use-live-queries.ts';
import { clamp } from './scaled-scroll.ts';
import { heightOf, type Layout, type Range } from './selection.ts';

/** Rows are held this far beyond the visible ones, so that scrolling finds them ready. */
const MARGIN = { cells: 5000, fewestRows: 30, mostRows: 200 };
const NO_ROWS: Row[] = [];

export type View = Pick<RowsQuery, 'filter' | 'search' | 'sort'>;

/** A dataset's rows in one view, of which the page holds a window. */
export interface Sheet {
  datasetId: string;
  columns: Column[];
  view: View;
  /** `stale` while the rows on show are still those of the view before. */
  status: 'loading' | 'stale' | 'current';
  problem: QueryProblem | undefined;
  /** The row that has been edited and not yet left, which stays put if it no longer belongs there. */
  held: HeldRow | undefined;
  matchCount: number;
  /** Those that match, and the held one. */
  rowCount: number;
  offset: number;
  rows: Row[];
}

function isSameView(a: View, b: View): boolean {
  return dequal([a.filter, a.search, a.sort], [b.filter, b.search, b.sort]);
}

export function isSameRow(a: RowId | undefined, b: RowId | undefined): boolean {
  return a !== undefined && b !== undefined && client.outbox.realId(a) === client.outbox.realId(b);
}

export function useSheet(
  datasetId: string,
  columns: Column[],
  view: View,
  holding: HeldRow | undefined,
  visible: { first: number; count: number },
): Sheet {
  const margin = clamp(
    Math.round(MARGIN.cells / columns.length),
    MARGIN.fewestRows,
    MARGIN.mostRows,
  );
  const stride = Math.ceil(margin / 2);
  const offset = Math.max(Math.floor(visible.first / stride) * stride - margin, 0);
  const limit = visible.count + stride + 2 * margin;
  const held = holding && { ...holding, id: client.outbox.realId(holding.id) };
  const answer = useLiveQueries(datasetId, {
    window: { kind: 'rows', ...view, held, offset, limit },
  });

  const result = answer?.results.window;
  const window = result?.kind === 'rows' ? result : undefined;
  const asked = answer?.queries.window;
  const freshness = asked && isSameView(asked, view) ? 'current' : 'stale';
  const matchCount = window?.rowCount ?? 0;
  return {
    datasetId,
    columns,
    view,
    status: answer ? freshness : 'loading',
    problem: result?.kind === 'problem' ? result : undefined,
    held,
    matchCount,
    rowCount: window?.hasExtraRow ? matchCount + 1 : matchCount,
    offset: window?.offset ?? 0,
    rows: window?.rows ?? NO_ROWS,
  };
}

/** Where things stand in a sheet: the rows in its window, and `followed` wherever they go. */
export function useLayout(sheet: Sheet, followed: (RowId | undefined)[]): Layout {
  const { datasetId, columns, view, held, rows, offset, rowCount } = sheet;
  const realId = (id: RowId): RowId => client.outbox.realId(id);
  const locate = [...new Set(followed.filter((id) => id !== undefined).map(realId))];
  const answer = useLiveQueries(datasetId, {
    places: { kind: 'rows', ...view, held, offset: 0, limit: 0, locate },
  });
  const asked = answer?.queries.places;
  const result = asked && isSameView(asked, view) ? answer.results.places : undefined;
  const isCurrent = sheet.status === 'current';

  function placeOf(id: RowId): RowPlace | undefined {
    if (!isCurrent) return undefined;
    const real = realId(id);
    const index = rows.findIndex(([rowId]) => realId(rowId) === real);
    if (index >= 0) return offset + index;
    return result?.kind === 'rows' ? (result as LocatingResult).places.get(real) : undefined;
  }

  return {
    rowCount,
    columnIds: useMemo(() => columns.map(({ id }) => id), [columns]),
    idAt: (row) => (isCurrent ? rows[row - offset]?.[0] : undefined),
    placeOf,
  };
}

/** The rows of a range that exist, if the window holds them all. */
export function peekRows(sheet: Sheet, { top, bottom }: Range): Row[] | undefined {
  const { rows, offset, rowCount, status } = sheet;
  const end = Math.min(bottom + 1, rowCount);
  const isHeld = status === 'current' && top >= offset && end <= offset + rows.length;
  return isHeld ? rows.slice(top - offset, end - offset) : undefined;
}

export async function fetchRows(sheet: Sheet, range: Range): Promise<Row[]> {
  const atHand = peekRows(sheet, range);
  if (atHand) return atHand;
  const window = { held: sheet.held, offset: range.top, limit: heightOf(range) };
  const result = await liveDataset(client, sheet.datasetId).query({
    kind: 'rows',
    ...sheet.view,
    ...window,
  });
  if (result.kind === 'problem') throw new Error(result.message);
  return result.rows;
}
