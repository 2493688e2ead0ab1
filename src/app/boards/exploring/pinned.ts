// A dropdown is only a way to write one of the view's conditions.
import type { BoardFilter, BoardView, Pinned } from '../../../model/board.ts';
import { conjuncts } from '../../../model/filter.ts';
import type { Cell } from '../../../model/row.ts';

/** One for each condition that can be taken away by itself. A picked mark is one. */
export function separateFilters({ filters }: BoardView): BoardFilter[] {
  return filters.flatMap((it) =>
    it.widget ? [it] : conjuncts(it.filter).map((filter) => ({ ...it, filter })),
  );
}

function valuesIn({ dataset, filter, widget }: BoardFilter, pin: Pinned): Cell[] | undefined {
  if (widget || dataset !== pin.dataset || !('column' in filter) || filter.column !== pin.column)
    return undefined;
  if (filter.op === 'in' && filter.values.length > 0) return filter.values;
  if (filter.op === 'is' && filter.value !== null) return [filter.value];
  return undefined;
}

/** The place among `separateFilters` of the condition that a dropdown shows, or -1. */
export function placeOfPin(filters: BoardFilter[], pin: Pinned): number {
  return filters.findIndex((it) => valuesIn(it, pin));
}

export function pinnedValues(view: BoardView, pin: Pinned): Cell[] {
  const filters = separateFilters(view);
  const filter = filters[placeOfPin(filters, pin)];
  return filter ? valuesIn(filter, pin)! : [];
}

/** No values lets every row through. */
export function withPinnedValues(view: BoardView, pin: Pinned, values: Cell[]): BoardView {
  const filters = separateFilters(view);
  const place = placeOfPin(filters, pin);
  const own: BoardFilter[] =
    values.length > 0
      ? [{ dataset: pin.dataset, filter: { column: pin.column, op: 'in', values } }]
      : [];
  return {
    ...view,
    filters: place < 0 ? [...filters, ...own] : filters.toSpliced(place, 1, ...own),
  };
}
