import type { TimeUnit } from '../../model/calendar.ts';
import type { Column } from '../../model/column.ts';
import { add } from '../../model/decimal.ts';
import { formatCount, formatNumber } from '../../model/format.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Measure } from '../../model/query.ts';
import type { Mark, SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { GoalVerdict, Standing } from '../../model/standing.ts';
import type { ChosenMark, WidgetData } from '../contract.ts';
import { colourCategories, seriesColour } from './colours.ts';
import { findColumn } from '../labels/columns.ts';
import { comparisonNote, describeBaseline } from '../labels/comparison.ts';
import { tickFormatter } from '../labels/format-bucket.ts';
import { asNumber, formatShort } from '../labels/format-value.ts';
import { judgeGoal } from './goal.ts';
import { bothMarks, nameGroups, type Named } from './groups.ts';
import { amountDatedLater } from './later.ts';
import { plotValues, type AxisKind, type Values } from './plot-values.ts';
import { COUNT, measureDisplay, nameMeasure, type Display } from '../questions/measure.ts';
import { chartedMeasures, isCumulative, type SeriesConfig } from '../questions/series-spec.ts';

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
  key: Cell;
  label: string;
  tick: string;
  mark: ChosenMark;
  other: boolean;
  values: Values;
  goal?: number;
  standing?: Standing;
  previous?: number | null;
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
  /** With no value, each point has a target of its own. */
  goal?: { value?: number; sloping: boolean; verdict?: GoalVerdict; label: string };
  /** Names the earlier period, if its line is drawn. */
  earlier?: string;
  /** Notes on the time axis, in its order, each with the points that it is over. */
  pins: { text: string; over: Point[] }[];
  note?: string;
}

export function sumOf(values: Values): number | null {
  return values.some((value) => value !== null)
    ? values.reduce<number>((sum, value) => add(sum, value ?? 0), 0)
    : null;
}

export function buildPlot(
  data: WidgetData<SeriesConfig>,
  result: SummaryResult,
  axis: AxisKind,
): Plot {
  const { config, columns, results, calendar } = data;
  const column = findColumn(columns, config.groupBy);
  const numeric = axis === 'proportional' && column.type === 'number';
  const plotted = plotValues(data, result, axis);
  const series = listSeries(data, result);
  const display = sharedDisplay(series);
  const tickOf = tickLabels(
    plotted.map(({ mark }) => mark),
    result,
    calendar.timeZone,
  );

  const points = plotted.map(({ mark, values, pace, previous }, index) => ({
    at: numeric ? Number(mark.key) : index,
    key: mark.key,
    label: mark.label,
    tick: tickOf(mark),
    mark: mark.mark,
    other: mark.other ?? false,
    values,
    goal: pace ?? config.goal ?? mark.standing?.target ?? result.standing?.target,
    standing: mark.standing,
    previous,
  }));
  const later = amountDatedLater(results);
  const notes = [
    plotted.length < result.marks.length ? blankNote(column) : reductionNote(result),
    later && `Leaves out ${formatShort(later, series[0]?.display ?? display)} dated later`,
    comparisonNote(result),
  ];
  return {
    series,
    points,
    display,
    stacked: config.stacked && chartedMeasures(config).every(isAdditive) && series.length > 1,
    ordered: numeric || result.unit !== undefined,
    unit: result.unit,
    goal: plotGoal(data, result, plotted[0]?.pace !== undefined),
    earlier: points.some((it) => it.previous != null)
      ? config.compareWith && describeBaseline(config.compareWith)
      : undefined,
    pins: (result.notes ?? [])
      .map(({ text, first, last }) => ({
        text,
        over: points.filter(({ key }) => key !== null && key >= first && key <= last),
      }))
      .filter(({ over }) => over.length > 0)
      .toSorted((a, b) => a.over[0]!.at - b.over[0]!.at),
    note: notes.filter(Boolean).join(' · ') || undefined,
  };
}

/** The rows of one series at a point, or of the whole point where the series are not values. */
export function markAt({ mark }: Point, series: Series | undefined): ChosenMark {
  return series?.mark ? bothMarks(mark, series.mark) : mark;
}

function unitName({ format }: Display): string {
  return `${format?.style ?? 'plain'} ${format?.currency ?? ''}`;
}

/** An axis that dollars share with a count shows bare numbers. */
function sharedDisplay([first, ...rest]: Series[]): Display {
  return first && rest.every((it) => unitName(it.display) === unitName(first.display))
    ? first.display
    : { type: 'number' };
}

export function isEmptyPlot({ points }: Plot): boolean {
  return points.every((point) => sumOf(point.values) === null && !point.standing);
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
    const [first = COUNT] = config.measures;
    const unitOf = (measure: Measure): string => unitName(measureDisplay(measure, columns));
    return config.measures.map((measure, index) => ({
      id: String(index),
      label: nameMeasure(measure, columns),
      colour: seriesColour(index),
      // The format was chosen for the first measure.
      display: measureDisplay(
        measure,
        columns,
        unitOf(measure) === unitOf(first) ? config.format : undefined,
      ),
    }));
  }
  const column = findColumn(columns, config.splitBy);
  const display = measureDisplay(config.measures[0] ?? COUNT, columns, config.format);
  const named = nameGroups(result.series, column, calendar.timeZone);
  return colourCategories(named, results).map((series) => ({ ...series, display }));
}

/** Only a running total builds up towards the goal; otherwise the goal is a level for each mark. */
function plotGoal(
  { config, calendar }: WidgetData<SeriesConfig>,
  result: SummaryResult,
  sloping: boolean,
): Plot['goal'] {
  const { standing, marks } = result;
  if (config.goal === undefined) {
    const isByMark = marks.some((mark) => mark.standing);
    if (!standing) return isByMark ? { sloping: false, label: 'Target' } : undefined;
    const { target: value, verdict } = standing;
    return { value, sloping: isByMark, verdict, label: isByMark ? 'Pace to' : 'Target' };
  }
  const total = asNumber(result.totals[0]) ?? 0;
  const verdict = isCumulative(config)
    ? judgeGoal(total, config, result.period, calendar)
    : undefined;
  return { value: config.goal, sloping, verdict, label: sloping ? 'Pace to' : 'Goal' };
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
