import type { AlertRule } from '../../model/alert.ts';
import type { Column } from '../../model/column.ts';
import { formatDuration } from '../../model/format.ts';
import type { ListedMetric } from '../../model/metric.ts';
import { columnName } from '../../widgets/labels/columns.ts';
import { describeFilter, describeRange } from '../../widgets/labels/describe-filter.ts';
import { valueFormatter } from '../../widgets/labels/format-value.ts';
import { MetricResolver } from '../../widgets/metrics/resolve.ts';
import { COUNT, describeMeasure, measureDisplay } from '../../widgets/questions/measure.ts';
import { client } from '../state/client.ts';

export interface Subject {
  name: string;
  columns: readonly Column[];
  metrics: readonly ListedMetric[];
}

/** "Open tickets above 100". It serves as an alert's name until someone gives another. */
export function describeCondition(
  rule: AlertRule,
  { name: dataset, columns, metrics }: Subject,
): string {
  const { when, above, below, groupBy } = rule;
  if (when === 'late') return `${dataset} is late`;
  const rows = rule.filter && describeFilter(rule.filter, columns, client.calendar.peek().timeZone);
  const where = rows ? ` where ${rows}` : '';
  if (when === 'row') return `New row in ${dataset}${where}`;
  const measure = new MetricResolver(metrics, columns).resolve(rule.measure ?? COUNT);
  const display = measureDisplay(measure, columns, rule.format);
  const limits = Object.entries({ below, above }).flatMap(([side, limit]) =>
    limit === undefined ? [] : `${side} ${valueFormatter(display, [limit], 'UTC')(limit)}`,
  );
  const predicate = {
    limit: limits.join(' or '),
    behind: 'behind pace',
    reached: 'reached its goal',
  }[when];
  const name =
    measure.op === 'count' && !measure.label
      ? `Count of ${dataset}`
      : describeMeasure(measure, columns);
  const by = groupBy ? `, by ${columnName(columns, groupBy)}` : '';
  return `${name} ${predicate}`.trim() + where + by;
}

/** All that a rule says besides its condition. */
export function describeScope(rule: AlertRule, timeZone: string): string[] {
  const { range, for_seconds: wait, quiet } = rule;
  return [
    range && describeRange(range, timeZone),
    wait && `For ${formatDuration(wait)}`,
    quiet && `Quiet from ${quiet.from} to ${quiet.to}`,
  ].flatMap((part) => part || []);
}
