import type { Column } from '../../model/column.ts';
import { allOf, type DateRange } from '../../model/filter.ts';
import type { ListedMetric } from '../../model/metric.ts';
import type { Measure } from '../../model/query.ts';
import type { WidgetConfig } from '../contract.ts';
import { mapMeasures } from '../questions/measure.ts';
import { dateColumnOf, type RowSelection } from '../questions/row-selection.ts';
import type { ReadWidget } from '../read-config.ts';
import { leavesOf, MetricResolver, rangesOf, type MetricFault } from './resolve.ts';

/** A widget whose measures have had their metrics filled in. */
export interface ResolvedWidget extends ReadWidget {
  /** What its metrics agree on, and so the widget has unless it says otherwise. */
  inherited: Omit<RowSelection, 'filter'>;
  /** Whether they disagree, so that each must keep to its own dates. */
  hasMixedDates: boolean;
}

/** `isDirected` is for a widget that says itself which way is better. */
export function withMetrics(
  widget: ReadWidget,
  metrics: readonly ListedMetric[],
  columns: readonly Column[],
  isDirected: boolean,
): { widget: ResolvedWidget; fault?: MetricFault } {
  const { spec } = widget;
  const config: WidgetConfig & RowSelection = mapMeasures(widget.config, (measure) =>
    new MetricResolver(metrics, columns).resolve(measure),
  );
  // A fault in a measure that is kept but not shown does no harm.
  const resolver = new MetricResolver(metrics, columns);
  const shown = (spec.measures?.(widget.config) ?? []).map((it) => resolver.resolve(it));

  // A measure that brings no dates goes along with those that do.
  const dates = shown.flatMap(leavesOf).flatMap((it) => it.dates ?? []);
  const dateColumns = [...new Set(dates.flatMap((it) => it.column ?? []))];
  const ranges = rangesOf(shown);
  const inherited = {
    ...(dateColumns.length === 1 && { dateColumn: dateColumns[0] }),
    ...(ranges.length === 1 && { range: ranges[0] }),
  };
  const hasMixedDates =
    (!config.dateColumn && dateColumns.length > 1) ||
    (!config.range && ranges.length > 1) ||
    dates.some((it) => it.isFixed);
  const { direction } = metrics.find(({ id }) => id === shown[0]?.id) ?? {};
  const directed = direction && !isDirected && 'direction' in config ? { direction } : {};
  return {
    widget: {
      ...widget,
      config: { ...inherited, ...config, ...directed },
      inherited,
      hasMixedDates,
    },
    fault: resolver.fault,
  };
}

/** Settings with no range, in which each measure's filter keeps it to its own instead. */
export function withOwnDates(
  config: WidgetConfig & RowSelection,
  columns: readonly Column[],
  boardRange: DateRange | undefined,
): WidgetConfig {
  function confine(measure: Measure): Measure {
    if (measure.inputs?.length) return { ...measure, inputs: measure.inputs.map(confine) };
    const column = config.dateColumn ?? measure.dates?.column ?? dateColumnOf(config, columns);
    const own = measure.dates?.range;
    const range = (measure.dates?.isFixed && own) || (config.range ?? own ?? boardRange);
    if (!column || !range) return measure;
    const filter = allOf(measure.filter, { column, op: 'within', range });
    return { ...measure, filter, dates: { column, range } };
  }
  return { ...mapMeasures(config, confine), range: undefined };
}
