import type { TimeUnit } from '../../model/calendar.ts';
import type { Column } from '../../model/column.ts';
import { formatCount, formatNumber } from '../../model/format.ts';
import type { Measure } from '../../model/query.ts';
import type { Mark, SummaryResult } from '../../model/result.ts';
import type { ChosenMark, WidgetData } from '../contract.ts';
import { colourCategories, seriesColour } from './colours.ts';
import { findColumn } from '../labels/columns.ts';
import { startsAfter, tickFormatter } from '../labels/format-bucket.ts';
import { asNumber } from '../labels/format-value.ts';
import { judgeGoal, type GoalVerdict } from './goal.ts';
import { nameGroups, type Named } from './groups.ts';
import {
  COUNT,
  isAdditive,
  measureDisplay,
  nameMeasure,
  type Display,
} from '../questions/measure.ts';
import { chartedMeasures, type SeriesConfig } from '../questions/series-spec.ts';

export interface Series {
  id: string;
  label: string;
  colour: string;
  display: Display;
  /** When the series is a column's value rather than a measure. */
  mark?: ChosenMark;
}

export interface Point {
  /** Where it sits on the axis: its index, or its value on a proportional axis. */
  at: number;
  label: string;
  tick: string;
  mark: ChosenMark;
  other: boolean;
  /** One per series; null is a gap. */
  values: (number | null)[];
  goal?: number;
}

/** All that a line, area or bar chart draws. */
export interface Plot {
  series: Series[];
  points: Point[];
  /** For the value axis. */
  display: Display;
  stacked: boolean;
  /** Whether the points form a sequence, so that some may go unlabelled. */
  ordered: boolean;
  unit?: TimeUnit;
  goal?: { value: number; sloping: boolean; verdict?: GoalVerdict };
  note?: string;
}

type Values = Point['values'];

export function sumOf(values: Values): number | null {
  return values.some((value) => value !== null)
    ? values.reduce<number>((sum, value) => sum + (value ?? 0), 0)
    : null;
}

export function buildPlot(
  data: WidgetData<SeriesConfig>,
  result: SummaryResult,
  axis: 'even' | 'proportional',
): Plot {
  const { config, columns, calendar } = data;
  const measures = chartedMeasures(config);
  const additive = measures.every(isAdditive);
  const cumulative = config.cumulative && additive;
  const column = findColumn(columns, config.groupBy);
  const numeric = axis === 'proportional' && column.type === 'number';
  const all = nameGroups(result.marks, column, calendar.timeZone, result.unit);
  const marks = numeric || result.unit ? all.filter((mark) => mark.key !== null) : all;

  const series = listSeries(data, result);
  const measured = marks.map((mark) => markValues(mark, config, measures, result));
  const values = cumulative ? runningTotals(measured) : measured;
  const goal = plotGoal(config, result, cumulative);
  const tickOf = tickLabels(marks, result, calendar.timeZone);
  const isFuture = ({ key, empty }: Mark): boolean =>
    Boolean(
      empty && result.period && startsAfter(String(key), result.period.now, calendar.timeZone),
    );

  const points = marks.map((mark, index) => ({
    at: numeric ? Number(mark.key) : index,
    label: mark.label,
    tick: tickOf(mark),
    mark: mark.mark,
    other: mark.other ?? false,
    values: isFuture(mark) ? series.map(() => null) : (values[index] ?? []),
    goal: goal?.sloping ? (goal.value * (index + 1)) / marks.length : goal?.value,
  }));
  return {
    series,
    points,
    display: sharedDisplay(series),
    stacked: config.stacked && additive && series.length > 1,
    ordered: numeric || result.unit !== undefined,
    unit: result.unit,
    goal,
    note: marks.length < all.length ? blankNote(column) : reductionNote(result),
  };
}

/** An axis that dollars share with a count shows bare numbers. */
function sharedDisplay([first, ...rest]: Series[]): Display {
  const unit = ({ display: { format } }: Series): string =>
    `${format?.style ?? 'plain'} ${format?.currency ?? ''}`;
  return first && rest.every((it) => unit(it) === unit(first)) ? first.display : { type: 'number' };
}

export function isEmptyPlot({ points }: Plot): boolean {
  return points.every((point) => sumOf(point.values) === null);
}

/** A stack needs every layer wherever it has one; only a point with none stays a gap. */
export function withWholeStacks(plot: Plot): Plot {
  if (!plot.stacked) return plot;
  const points = plot.points.map((point) =>
    sumOf(point.values) === null
      ? point
      : { ...point, values: point.values.map((value) => value ?? 0) },
  );
  return { ...plot, points };
}

function listSeries(
  { config, columns, results, calendar }: WidgetData<SeriesConfig>,
  result: SummaryResult,
): Series[] {
  if (!config.splitBy) {
    return config.measures.map((measure, index) => ({
      id: String(index),
      label: nameMeasure(measure, columns),
      colour: seriesColour(index),
      display: measureDisplay(measure, columns, config.format),
    }));
  }
  const column = findColumn(columns, config.splitBy);
  const display = measureDisplay(config.measures[0] ?? COUNT, columns, config.format);
  const named = nameGroups(result.series, column, calendar.timeZone);
  return colourCategories(named, results).map((series) => ({ ...series, display }));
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
    totals = values.map((value, index) => (totals[index] ?? 0) + (value ?? 0));
    return totals;
  });
}

/** Only a running total builds up towards the goal; otherwise the goal is a level for each mark. */
function plotGoal(config: SeriesConfig, result: SummaryResult, cumulative: boolean): Plot['goal'] {
  if (config.goal === undefined) return undefined;
  if (!cumulative) return { value: config.goal, sloping: false };
  return {
    value: config.goal,
    sloping: config.pace && result.period !== undefined && result.unit !== undefined,
    verdict: judgeGoal(asNumber(result.totals[0]) ?? 0, config, result.period),
  };
}

function tickLabels(
  marks: Named<Mark>[],
  { unit }: SummaryResult,
  timeZone: string,
): (mark: Named<Mark>) => string {
  if (!unit || marks.length === 0) return (mark) => mark.label;
  const format = tickFormatter(String(marks[0]?.key), String(marks.at(-1)?.key), unit, timeZone);
  return (mark) => format(String(mark.key));
}

export function blankNote(column: Column): string {
  return `Leaves out rows with no ${column.name}`;
}

export function reductionNote({
  reduced,
  unit,
  marks,
  groupCount,
}: SummaryResult): string | undefined {
  if (!reduced) return undefined;
  if (unit) return `Shown by ${unit} to fit`;
  const shown = marks.filter((mark) => !mark.other).length;
  return shown < groupCount
    ? `Showing ${formatNumber(shown)} of ${formatCount(groupCount, 'group')}`
    : 'Reduced to fit';
}
