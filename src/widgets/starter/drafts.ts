import { MAX_TITLE_LENGTH } from '../../model/board.ts';
import { allOf } from '../../model/filter.ts';
import type { Measure } from '../../model/query.ts';
import { asTitle, inWords } from '../labels/columns.ts';
import { COUNT } from '../questions/measure.ts';
import { draftWidget, type ConfigOf, type WidgetDraft } from '../specs.ts';
import type { Metric, Plan } from './plan.ts';
import type { Part } from './split.ts';

export const MAX_BARS = 8;

/** What goes on a starter board, the most telling first. */
export interface Drafts {
  figures: WidgetDraft[];
  charts: WidgetDraft[];
  table?: WidgetDraft;
}

type DataKind = 'number' | 'line' | 'area' | 'bar' | 'donut' | 'leaderboard' | 'scatter' | 'table';

/** A widget on some of the rows, whose title says which. */
export function draft<Kind extends DataKind>(
  { columns, dateColumn }: Plan,
  kind: Kind,
  config: Partial<ConfigOf<Kind>>,
  { parts = [], title }: { parts?: Part[]; title?: string } = {},
): WidgetDraft {
  const filter = parts.length > 0 ? allOf(...parts.map((part) => part.filter)) : undefined;
  const widget = draftWidget(kind, { dateColumn, filter, ...config }, columns);
  const what = asTitle(inWords(title ?? widget.title));
  const which = parts.map(({ label }) => label).join(', ');
  // A figure has little room, and what sets it apart from its neighbours must not be cut off.
  const whole = !which
    ? what
    : kind === 'number'
      ? `${asTitle(which)}: ${what}`
      : `${what} (${which})`;
  return { ...widget, title: whole.slice(0, MAX_TITLE_LENGTH) };
}

export function measureOf(metric: Metric | undefined, { time }: Plan): Measure {
  if (!metric) return COUNT;
  const { calculation: op, column } = metric;
  return op === 'latest' ? { op, column, by: time } : { op, column };
}

/** The rows that charts are made from, except that a chart by a split's column shows all its values. */
export function focusOf({ withoutTotals, splits }: Plan, groupBy?: string): Part[] {
  return [
    ...withoutTotals,
    ...splits.flatMap(({ column, focus }) => (column !== groupBy && focus) || []),
  ];
}

/** A sparkline picks its own unit, and would show monthly rows as spikes between empty weeks. */
export function trendOptions({ unit }: Plan): { sparkline: boolean; compare: boolean } {
  return { sparkline: unit === undefined, compare: true };
}

export function rowCount(plan: Plan): WidgetDraft {
  const options = trendOptions(plan);
  // Where each period has the same rows, their trend says nothing.
  const sparkline = options.sparkline && !plan.keys;
  return draft(plan, 'number', { measure: COUNT, ...options, sparkline }, { title: 'Rows' });
}
