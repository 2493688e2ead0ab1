import type { TimeUnit } from '../../model/calendar.ts';
import type { Column } from '../../model/column.ts';
import { add } from '../../model/decimal.ts';
import { formatCount, formatNumber } from '../../model/format.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Mark, PinnedNote, SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { GoalVerdict, Standing } from '../../model/standing.ts';
import type { ChosenMark, WidgetData } from '../contract.ts';
import { colourCategories, givenColour, OTHER_COLOUR, seriesColour } from './colours.ts';
import { findColumn, heading } from '../labels/columns.ts';
import { comparisonNote, describeBaseline } from '../labels/comparison.ts';
import { stepFormatter } from '../labels/format-bin.ts';
import { tickFormatter } from '../labels/format-bucket.ts';
import { asNumber, formatShort } from '../labels/format-value.ts';
import { shortfallNote } from '../labels/shortfall.ts';
import { isDivided } from '../questions/grouping.ts';
import { judgeGoal } from './goal.ts';
import { bothMarks, nameDivided, type Named } from './groups.ts';
import { amountDatedLater } from './later.ts';
import { plotValues, type AxisKind, type Values } from './plot-values.ts';
import { COUNT, type Display, measureDisplay, nameMeasure, unitOf } from '../questions/measure.ts';
import { canStack, isCumulative, type SeriesConfig } from '../questions/series-spec.ts';
import { daysOffAmong } from './working-marks.ts';

export interface Series {
  id: string;
  label: string;
  colour: string;
  display: Display;
  /** Series share an axis only if they have the same. */
  unit: string;
  /** Whether its axis must start at zero, as that of an amount must. */
  addsUp: boolean;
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
  /** Its bucket of time is not whole. */
  isPartial: boolean;
  /** A day with no work, which is there only for the earlier period's value. A line passes over it. */
  isDayOff: boolean;
  /** Its own, in a chart of one series. */
  colour?: string;
  values: Values;
  /** Those of the plot's `second` series. */
  seconds?: Values;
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
  /** Lines on an axis of their own: see `panelsOf`. */
  second?: Series[];
  bounds: { min?: number; max?: number };
  references: { value: number; label?: string }[];
  /** Whether the points are bins of numbers, whose ticks are their starts. */
  isBinned: boolean;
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
  const all = plotValues(data, result, axis);
  const skipsDays = result.unit === 'day' && config.gaps !== 'zero';
  const isDayOff = daysOffAmong(skipsDays ? result.marks : [], calendar);
  const plotted = all.filter(
    ({ mark, previous }) => !isDayOff(mark) || (previous && !isCumulative(config)),
  );
  const marks = plotted.map(({ mark }) => mark);
  const series = listSeries(data, result);
  const display = series[0]?.display ?? { type: 'number' };
  const tickOf = tickLabels(marks, result, column, calendar.timeZone);
  // A running total is true as far as it goes.
  const showsShortfalls = !isCumulative(config);
  const { axisMin: min, axisMax: max } = config;

  const points = plotted.map(({ mark, values, pace, previous }, index) => ({
    at: numeric ? Number(mark.key) : index,
    key: mark.key,
    label: mark.label,
    tick: tickOf(mark),
    mark: mark.mark,
    other: mark.other ?? false,
    isPartial: showsShortfalls && mark.partial !== undefined,
    isDayOff: isDayOff(mark),
    colour: mark.other ? OTHER_COLOUR : givenColour(mark.key, results),
    values,
    goal: pace ?? config.goal ?? mark.standing?.target ?? result.standing?.target,
    standing: mark.standing,
    previous,
  }));
  const later = amountDatedLater(results);
  const notes = [
    all.length < result.marks.length && blankNote(column),
    reductionNote(result),
    showsShortfalls && shortfallNote(marks, result.unit),
    all.some(({ mark }) => isDayOff(mark)) && 'Working days only',
    later && `Leaves out ${formatShort(later, display)} dated later`,
    comparisonNote(result),
  ];
  return {
    series,
    points,
    display,
    bounds: (min ?? -Infinity) < (max ?? Infinity) ? { min, max } : {},
    references: config.references.flatMap(({ value, label }) =>
      value == null ? [] : { value, label },
    ),
    isBinned: result.bin !== undefined,
    stacked: config.stacked && canStack(config, columns) && series.length > 1,
    ordered: numeric || isDivided(result),
    unit: result.unit,
    goal: plotGoal(data, result, plotted[0]?.pace !== undefined),
    earlier: points.some((it) => it.previous != null)
      ? config.compareWith && describeBaseline(config.compareWith)
      : undefined,
    pins: (result.notes ?? [])
      .map((note) => ({ text: note.text, over: pointsUnder(note, points) }))
      .filter(({ over }) => over.length > 0)
      .toSorted((a, b) => a.over[0]!.at - b.over[0]!.at),
    note: notes.filter(Boolean).join(' · ') || undefined,
  };
}

/** The rows of one series at a point, or of the whole point where the series are not values. */
export function markAt({ mark }: Point, series: Series | undefined): ChosenMark {
  return series?.mark ? bothMarks(mark, series.mark) : mark;
}

/** A note on days off that are left out stands at the next working day, or else the last. */
function pointsUnder({ first, last }: PinnedNote, points: Point[]): Point[] {
  const later = points.filter(({ key }) => key !== null && key >= first);
  const under = later.filter(({ key }) => key! <= last);
  return under.length > 0 ? under : later.length > 0 ? later.slice(0, 1) : points.slice(-1);
}

/** The one to single out: the last whole one, if there is any. */
export function latestPoint({ points }: Plot): Point | undefined {
  const filled = points.filter(({ values }) => sumOf(values) !== null);
  return filled.findLast(({ isPartial }) => !isPartial) ?? filled.at(-1);
}

export function isEmptyPlot({ points }: Plot): boolean {
  return points.every((point) => sumOf(point.values) === null && !point.standing);
}

function listSeries(
  { config, columns, results, calendar }: WidgetData<SeriesConfig>,
  result: SummaryResult,
): Series[] {
  if (!config.splitBy) {
    const units = config.measures.map((measure) => unitOf(measure, columns));
    const apart = config.secondAxis && units.length > 1 ? units.length - 1 : undefined;
    return config.measures.map((measure, index) => ({
      id: String(index),
      label: nameMeasure(measure, columns),
      colour: seriesColour(index),
      addsUp: isAdditive(measure),
      unit: index === apart ? 'apart' : units[index]!,
      // The format was chosen for the first measure.
      display: measureDisplay(
        measure,
        columns,
        units[index] === units[0] ? config.format : undefined,
      ),
    }));
  }
  const column = findColumn(columns, config.splitBy);
  const display = measureDisplay(config.measures[0] ?? COUNT, columns, config.format);
  const addsUp = isAdditive(config.measures[0] ?? COUNT);
  const named = nameDivided(result.series, column, result.seriesBy, calendar);
  return colourCategories(named, results).map((series) => ({
    ...series,
    display,
    unit: '',
    addsUp,
  }));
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
  { unit, bin }: SummaryResult,
  column: Column,
  timeZone: string,
): (mark: Named<Mark>) => string {
  if (bin) {
    const format = stepFormatter(
      marks.map(({ key }) => Number(key)),
      bin,
      column,
    );
    return ({ key }) => format(Number(key));
  }
  if (!unit || marks.length === 0) return (mark) => mark.label;
  const format = tickFormatter(String(marks[0]?.key), String(marks.at(-1)?.key), unit, timeZone);
  return (mark) => format(String(mark.key));
}

export function blankNote(column: Column): string {
  return `Leaves out rows with no ${heading(column)}`;
}

export function reductionNote({
  reduced,
  unit,
  bin,
  marks,
  groupCount,
}: SummaryResult): string | undefined {
  if (!reduced) return undefined;
  if (unit) return `Shown by ${unit} to fit`;
  if (bin) return 'Shown in wider bins to fit';
  const shown = marks.filter((mark) => !mark.other).length;
  return shown < groupCount
    ? `Showing ${formatNumber(shown)} of ${formatCount(groupCount, 'group')}`
    : 'Reduced to fit';
}
