import type { ColumnId } from '../../model/column.ts';
import type { Cell } from '../../model/row.ts';
import { queryOnce } from '../live/datasets.ts';

const VALUES_OFFERED = 50;

/** A column's commonest values that contain `search`, for a filter to offer. */
export async function commonValues(
  datasetId: string,
  column: ColumnId,
  search: string,
): Promise<Cell[]> {
  const result = await queryOnce(datasetId, {
    kind: 'summary',
    measures: [{ op: 'count' }],
    groupBy: [{ column, top: VALUES_OFFERED }],
    filter: search ? { column, op: 'contains', value: search } : undefined,
    order: { by: 'measure', descending: true },
  });
  return result.kind === 'summary' ? result.marks.map(({ key }) => key) : [];
}
