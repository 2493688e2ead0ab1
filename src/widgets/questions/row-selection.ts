import * as z from 'zod/mini';
import { isTemporal, type Column, type ColumnId } from '../../model/column.ts';
import {
  allOf,
  conditionsOf,
  dateRangeSchema,
  filterSchema,
  type Filter,
} from '../../model/filter.ts';
import type { Measure, Period } from '../../model/query.ts';
import type { Scope } from '../contract.ts';
import { measureColumns } from './measure.ts';

/** The keys with which every data widget chooses its rows. */
export const rowSelectionSchema = z.object({
  filter: z.optional(filterSchema),
  range: z.optional(dateRangeSchema),
  dateColumn: z.optional(z.string()),
});
export type RowSelection = z.infer<typeof rowSelectionSchema>;

/** The column that ranges apply to: the chosen one, the time axis, or else the first with dates. */
export function dateColumnOf(
  config: RowSelection & { groupBy?: ColumnId; splitBy?: ColumnId; splitUnit?: string },
  columns: readonly Column[],
): ColumnId | undefined {
  const temporal = columns.filter((column) => isTemporal(column.type));
  // Only a pivot has a time axis across.
  const axes = [config.groupBy, config.splitUnit && config.splitBy];
  const axis = axes.map((id) => temporal.find((column) => column.id === id)).find(Boolean);
  return config.dateColumn ?? (axis ?? temporal[0])?.id;
}

/** A widget's own range wins over the board's: "this month's goal" means nothing over a week. */
export function selectionQuery(
  config: RowSelection,
  columns: readonly Column[],
  scope: Scope,
): { filter: Filter; period?: Period } {
  const column = dateColumnOf(config, columns);
  const range = config.range ?? scope.range;
  const filter = allOf(config.filter, scope.filter);
  return column && range ? { filter, period: { column, range } } : { filter };
}

/** Selects the rows that a widget is made from. */
export function widgetFilter(
  config: RowSelection,
  columns: readonly Column[],
  scope: Scope,
): Filter {
  const { filter, period } = selectionQuery(config, columns, scope);
  return allOf(filter, period && { op: 'within', ...period });
}

export function columnsUsed(
  config: RowSelection,
  measures: readonly Measure[],
  others: readonly (ColumnId | undefined)[] = [],
): ColumnId[] {
  const filtered = conditionsOf(allOf(config.filter)).map((condition) => condition.column);
  const all = [...others, ...measures.flatMap(measureColumns), ...filtered, config.dateColumn];
  return [...new Set(all.filter((id) => id !== undefined))];
}
