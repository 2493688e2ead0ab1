import type { Column } from '../../model/column.ts';
import { toDisplayFormula } from '../../model/formula/references.ts';
import type { ListedMetric } from '../../model/metric.ts';
import { describeFilter, describeRange } from '../../widgets/labels/describe-filter.ts';
import { columnName } from '../../widgets/labels/columns.ts';
import { MetricResolver } from '../../widgets/metrics/resolve.ts';
import { describeMeasure, measureDisplay } from '../../widgets/questions/measure.ts';

/** Metrics as the values that a formula can name. */
export function asFormulaInputs(
  metrics: readonly ListedMetric[],
  columns: readonly Column[],
): Column[] {
  return metrics.map(({ id, name }) => {
    const measure = new MetricResolver(metrics, columns).resolve({ op: 'metric', id });
    return { id, name, ...measureDisplay(measure, columns) };
  });
}

/** "Total Amount where Stage is Won · by Close date · This month". */
export function describeMetric(
  { measure, filter, dateColumn, range }: ListedMetric,
  metrics: readonly ListedMetric[],
  columns: readonly Column[],
  timeZone: string,
): string {
  if (!measure) return '';
  const calculation =
    measure.op === 'formula'
      ? toDisplayFormula(measure.formula, asFormulaInputs(metrics, columns))
      : describeMeasure(new MetricResolver(metrics, columns).resolve(measure), columns);
  const where = filter && describeFilter(filter, columns, timeZone);
  const parts = [
    where ? `${calculation} where ${where}` : calculation,
    dateColumn && `by ${columnName(columns, dateColumn)}`,
    range && describeRange(range, timeZone),
  ];
  return parts.filter(Boolean).join(' · ');
}
