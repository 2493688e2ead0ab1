import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ColumnId } from '../../model/column.ts';
import { withInputs } from '../../model/formula/references.ts';
import { columnsUsedBy } from '../../widgets/read-widget.ts';
import { client } from '../state/client.ts';

export interface WidgetUse {
  id: string;
  title: string;
  boardId: string;
  boardName: string;
}

/** The widgets that deleting a dataset, or one column of it, would break: also by way of a formula. */
export function useWidgetsUsing(
  datasetId: string,
  columnId?: ColumnId,
): UseQueryResult<WidgetUse[]> {
  return useQuery({
    queryKey: ['widgets using', datasetId, columnId],
    queryFn: () => widgetsUsing(datasetId, columnId),
  });
}

export function describeUse({ title, boardName }: WidgetUse): string {
  return `“${title}” on ${boardName}`;
}

async function widgetsUsing(datasetId: string, columnId?: ColumnId): Promise<WidgetUse[]> {
  const [[dataset], widgets] = await Promise.all([
    client.select('datasets', { id: datasetId }),
    client.select('widgets', { dataset_id: datasetId }),
  ]);
  if (!dataset) return [];

  const users = widgets.filter(
    (widget) => !columnId || withInputs(columnsUsedBy(widget), dataset.columns).includes(columnId),
  );
  const boards = await client.select('boards', { workspace_id: dataset.workspace_id });
  return boards.flatMap((board) =>
    users
      .filter((widget) => widget.board_id === board.id)
      .map(({ id, title }) => ({ id, title, boardId: board.id, boardName: board.name })),
  );
}
