import {
  boardViewSchema,
  type Board,
  type BoardFilter,
  type BoardView,
  type Widget,
} from '../../model/board.ts';
import type { Column } from '../../model/column.ts';
import type { Filter } from '../../model/filter.ts';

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
 * What a board's filters mean for a widget with these columns. Each condition carries over to the
 * datasets that have its columns, and leaves the others alone.
 */
export function narrowingFor(
  filters: readonly BoardFilter[],
  columns: readonly Column[],
  columnsOf: (dataset: string) => readonly Column[],
): Narrowing {
  const parts = filters.flatMap(({ dataset, filter }) =>
    conjuncts(filter).map((part) => translate(part, columnsOf(dataset), columns)),
  );
  const all = parts.filter((part) => part !== undefined);
  return { filter: { all }, isPartial: all.length < parts.length };
}

/** The parts of a filter that must all hold, each of which makes sense without the others. */
export function conjuncts(filter: Filter): Filter[] {
  return 'all' in filter ? filter.all.flatMap(conjuncts) : [filter];
}

function translate(
  filter: Filter,
  from: readonly Column[],
  to: readonly Column[],
): Filter | undefined {
  if ('column' in filter) {
    const column = from.find(({ id }) => id === filter.column);
    const match = column && (from === to ? column : counterpart(column, to));
    return match && { ...filter, column: match.id };
  }
  const members = ('all' in filter ? filter.all : filter.any).map((it) => translate(it, from, to));
  if (!members.every((member) => member !== undefined)) return undefined;
  return 'all' in filter ? { all: members } : { any: members };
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
