import type { ColumnId } from '../../model/column.ts';
import type { WidgetDraft } from '../specs.ts';
import { draft } from './drafts.ts';
import type { Plan } from './plan.ts';

const MAX_COLUMNS = 7;

/** The columns worth reading, in the dataset's order. */
function worthShowing({ roles, columns, time, metrics, breakdowns }: Plan): ColumnId[] {
  const { labels, periods, categories, measures, times } = roles;
  const wanted = new Set([
    ...labels.slice(0, 1),
    ...(time ? [time] : []),
    ...breakdowns.slice(0, 2),
    ...periods,
    ...metrics.map(({ column }) => column),
    ...categories.map(({ id }) => id),
    ...labels,
    ...measures.map(({ column }) => column),
    ...times,
  ]);
  const shown = [...wanted].slice(0, MAX_COLUMNS);
  return columns.map(({ id }) => id).filter((id) => shown.includes(id));
}

export function rowsTable(plan: Plan): WidgetDraft | undefined {
  const shown = worthShowing(plan);
  if (shown.length < 2) return undefined;
  // A table that names no columns follows the dataset's as they come and go.
  const columns = shown.length < plan.columns.length ? shown : undefined;
  const column = plan.time ?? plan.metrics[0]?.column;
  const sort = column ? { column, descending: true } : undefined;
  return draft(plan, 'table', { columns, sort }, { title: plan.time && 'Latest records' });
}
