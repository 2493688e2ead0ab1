import type { Board, Widget } from '../../model/board.ts';
import type { ColumnId } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { withInputs } from '../../model/formula/references.ts';
import { columnsUsedBy } from '../../widgets/read-widget.ts';
import { transport } from '../live/backend.ts';

export interface WidgetUse {
  id: string;
  title: string;
  boardId: string;
  boardName: string;
}

/** The widgets that deleting a dataset, or one column of it, would break: also by way of a formula. */
export async function widgetsUsing(datasetId: string, columnId?: ColumnId): Promise<WidgetUse[]> {
  const [[dataset], widgets] = await Promise.all([
    transport.select<Dataset>({ view: 'datasets', column: 'id', value: datasetId }),
    transport.select<Widget>({ view: 'widgets', column: 'dataset_id', value: datasetId }),
  ]);
  if (!dataset) return [];

  const users = widgets.filter(
    (widget) => !columnId || withInputs(columnsUsedBy(widget), dataset.columns).includes(columnId),
  );
  const boards = await transport.select<Board>({
    view: 'boards',
    column: 'workspace_id',
    value: dataset.workspace_id,
  });
  return boards.flatMap((board) =>
    users
      .filter((widget) => widget.board_id === board.id)
      .map(({ id, title }) => ({ id, title, boardId: board.id, boardName: board.name })),
  );
}
