import { defaultViewOf } from '../../client/boards/narrowing.ts';
import { widgetTitle } from '../../client/boards/widget-title.ts';
import type { Board, Widget } from '../../model/board.ts';
import type { Column, ColumnId } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { conditionsOf } from '../../model/filter.ts';
import { checkColumns } from '../../model/formula/check.ts';
import { withInputs } from '../../model/formula/references.ts';
import { columnsUsedBy, dateColumnUsedBy } from '../../widgets/read-widget.ts';

export interface Use {
  id: string;
  /** “Revenue” on Sales */
  description: string;
  /** Otherwise a widget only takes its dates from the column, and has no date range at present. */
  isNeeded: boolean;
}

/** What on some boards uses a dataset, or one column of it: also by way of a formula. */
export function usesOf(
  { id: datasetId, columns }: Pick<Dataset, 'id' | 'columns'>,
  columnId: ColumnId | undefined,
  boards: readonly Board[],
  widgets: readonly Widget[],
): Use[] {
  const isAmong = (ids: ColumnId[]): boolean =>
    !columnId || withInputs(ids, columns).includes(columnId);

  return boards.flatMap((board) => {
    const { range, filters } = defaultViewOf(board);
    const uses = widgets
      .filter((widget) => widget.board_id === board.id)
      .flatMap((widget) => {
        const isNamed = isAmong(columnsUsedBy(widget));
        const dates = dateColumnUsedBy(widget, columns);
        if (!isNamed && !(dates && isAmong([dates]))) return [];
        const description = `“${widgetTitle(widget, columns)}” on ${board.name}`;
        return {
          id: widget.id,
          description,
          isNeeded: isNamed || Boolean(widget.config.range ?? range),
        };
      });
    const isFiltered = filters.some(
      ({ dataset, filter }) =>
        dataset === datasetId && isAmong(conditionsOf(filter).map(({ column }) => column)),
    );
    const filter = {
      id: board.id,
      description: `the default filter of ${board.name}`,
      isNeeded: true,
    };
    return isFiltered ? [...uses, filter] : uses;
  });
}

/** The computed columns that work now, and would not among the changed columns. */
export function formulasBrokenBy(columns: Column[], changed: Column[]): Column[] {
  const [before, after] = [checkColumns(columns), checkColumns(changed)];
  return columns.filter(({ id }) => before.get(id)?.ok && after.get(id)?.ok === false);
}
