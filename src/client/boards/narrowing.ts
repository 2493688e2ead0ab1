import {
  boardViewSchema,
  type Board,
  type BoardFilter,
  type BoardView,
  type Widget,
} from '../../model/board.ts';
import type { Column, ColumnId, Lookup } from '../../model/column.ts';
import { conjuncts, mapConditions, type Condition, type Filter } from '../../model/filter.ts';
import type { ListedMetric } from '../../model/metric.ts';
import { reachColumn, type ColumnsOf } from './through-lookups.ts';

type MetricsOf = (dataset: string) => readonly ListedMetric[];

export const NO_VIEW: BoardView = { filters: [] };

export function defaultViewOf(board: Pick<Board, 'default_view'>): BoardView {
  return boardViewSchema.safeParse(board.default_view).data ?? NO_VIEW;
}

/** The column of another dataset that means the same: one of the same name and type. */
export function counterpart(column: Column, columns: readonly Column[]): Column | undefined {
  const name = column.name.toLowerCase();
  return columns.find((it) => it.type === column.type && it.name.toLowerCase() === name);
}

export interface Narrowing {
  /** In the columns of the widget's dataset. */
  filter: Filter;
  /** Whether some condition names a column that the widget's dataset lacks. */
  isPartial: boolean;
}

/**
 * What a board's filters mean for a widget on a dataset. Each condition carries over to the
 * datasets that have its columns or reach them by lookups or targets, and leaves the others alone.
 */
export function narrowingFor(
  filters: readonly BoardFilter[],
  to: string | null,
  columnsOf: ColumnsOf,
  metricsOf: MetricsOf = () => [],
): Narrowing {
  const parts = filters.flatMap(({ dataset, filter }) =>
    conjuncts(filter).map((part) =>
      mapConditions(part, (it) => translate(it, dataset, to, columnsOf, metricsOf)),
    ),
  );
  const all = parts.filter((part) => part !== undefined);
  return { filter: { all }, isPartial: all.length < parts.length };
}

function translate(
  condition: Condition,
  from: string,
  to: string | null,
  columnsOf: ColumnsOf,
  metricsOf: MetricsOf,
): Condition | undefined {
  const column = columnsOf(from).find(({ id }) => id === condition.column);
  if (!column || !to) return undefined;
  if (from === to) return condition;
  const namesake = counterpart(column, columnsOf(to));
  if (namesake) return { ...condition, column: namesake.id };
  const reached = reachColumn({ dataset: from, column: column.id }, to, columnsOf);
  if (reached) return { ...condition, ...reached };
  const id = matchedByTarget(column.id, from, to, metricsOf);
  const matched = columnsOf(to).find((it) => it.id === id && it.type === column.type);
  return matched && { ...condition, column: matched.id, isLoose: true };
}

/** The column of `to` that a target of either dataset matches with one of `from`. */
function matchedByTarget(
  id: ColumnId,
  from: string,
  to: string,
  metricsOf: MetricsOf,
): ColumnId | undefined {
  const pairs = (own: string, sheet: string): Lookup['on'] =>
    metricsOf(own).flatMap(({ target }) =>
      target && 'on' in target && target.dataset === sheet ? target.on : [],
    );
  return (
    pairs(from, to).find(([own]) => own === id)?.[1] ??
    pairs(to, from).find(([, theirs]) => theirs === id)?.[0]
  );
}

/** The datasets that a board shows, the most used first. */
export function datasetsOf(widgets: ReadonlyMap<string, Widget>): string[] {
  const uses = new Map<string, number>();
  for (const { dataset_id: id } of widgets.values()) {
    if (id) uses.set(id, (uses.get(id) ?? 0) + 1);
  }
  return [...uses]
    .toSorted(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1))
    .map(([id]) => id);
}

/** A screen's own view on top of a board's: its range wins, and its filters add to the board's. */
export function narrowedView(view: BoardView, by: BoardView): BoardView {
  return { range: by.range ?? view.range, filters: [...view.filters, ...by.filters] };
}
