import type { Calendar } from '../../model/calendar.ts';
import { add, multiply } from '../../model/decimal.ts';
import type { Measure } from '../../model/query.ts';
import type { Mark, SummaryResult } from '../../model/result.ts';
import type { WidgetData } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { startsAfter } from '../labels/format-bucket.ts';
import { asNumber } from '../labels/format-value.ts';
import { isDivided } from '../questions/grouping.ts';
import { COUNT } from '../questions/measure.ts';
import {
  chartedMeasures,
  isCumulative,
  tracksPace,
  type SeriesConfig,
} from '../questions/series-spec.ts';
import { bucketSpan } from './buckets.ts';
import { elapsedAt } from './goal.ts';
import { axisPeriod, nameMarks, type Named } from './groups.ts';

/** On a proportional axis, numbers lie by their value. */
export type AxisKind = 'even' | 'proportional';

/** One per series; null is a gap. */
export type Values = (number | null)[];

export interface Plotted {
  mark: Named<Mark>;
  values: Values;
  /** Where a running total that tracks the pace should be. */
  pace?: number;
  /** The earlier period's value, if anything earlier stands against this mark. */
  previous?: number | null;
}

/** The figures of a line, area or bar chart, which it draws and exports alike. */
export function plotValues(
  { config, columns, calendar }: WidgetData<SeriesConfig>,
  result: SummaryResult,
  axis: AxisKind,
): Plotted[] {
  const isNumeric =
    axis === 'proportional' && findColumn(columns, config.groupBy).type === 'number';
  const all = nameMarks(result, config, columns, calendar);
  const marks = isNumeric || isDivided(result) ? all.filter((mark) => mark.key !== null) : all;
  const measured = marks.map((mark) => markValues(mark, config, chartedMeasures(config), result));
  const values = isCumulative(config) ? runningTotals(measured) : measured;

  const earlier = marks.map(({ comparison }) => [
    comparison ? (asNumber(comparison.previous[0]) ?? (config.gaps === 'zero' ? 0 : null)) : null,
  ]);
  const previous = isCumulative(config) ? runningTotals(earlier) : earlier;

  const { period, unit } = result;
  const lastWithRows = marks.findLastIndex((mark) => !mark.empty);
  return marks.map((mark, index) => {
    const own = values[index] ?? [];
    const isToCome =
      index > lastWithRows &&
      period &&
      unit &&
      startsAfter(String(mark.key), period.now, calendar.timeZone);
    return {
      mark,
      values: isToCome ? own.map(() => null) : own,
      previous: mark.comparison && previous[index]?.[0],
      pace: paceAt(mark, config, result, calendar),
    };
  });
}

/** By the end of a bucket, but by now in the one that is running, as the verdict judges it. */
function paceAt(
  { key }: Mark,
  config: SeriesConfig,
  result: SummaryResult,
  calendar: Calendar,
): number | undefined {
  const period = axisPeriod(result, config);
  if (!period || !result.unit || config.goal === undefined || !tracksPace(config)) return undefined;
  const { start, end } = bucketSpan(String(key), result.unit, calendar);
  const isRunning = Math.max(start, period.start) <= period.now && period.now < end;
  return multiply(config.goal, elapsedAt(isRunning ? period.now : end, period, config, calendar));
}

/** No rows is a true zero for a count, and otherwise a gap unless the editor says it is zero. */
function markValues(
  mark: Mark,
  { splitBy, gaps }: SeriesConfig,
  measures: Measure[],
  result: SummaryResult,
): Values {
  const absent = ({ op }: Measure): number | null =>
    op === 'count' || op === 'distinct' || gaps === 'zero' ? 0 : null;
  if (!splitBy)
    return measures.map((measure, index) => asNumber(mark.values[index]) ?? absent(measure));
  return result.series.map(
    (_, index) => asNumber(mark.bySeries?.[index]?.[0]) ?? absent(measures[0] ?? COUNT),
  );
}

function runningTotals(rows: Values[]): Values[] {
  let totals: Values = [];
  return rows.map((values) => {
    totals = values.map((value, index) => add(totals[index] ?? 0, value ?? 0));
    return totals;
  });
}
