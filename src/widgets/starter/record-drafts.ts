import type { ColumnId } from '../../model/column.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Measure } from '../../model/query.ts';
import type { Cell, Row } from '../../model/row.ts';
import { columnName, findColumn } from '../labels/columns.ts';
import { COUNT } from '../questions/measure.ts';
import { MAX_SERIES } from '../questions/series-spec.ts';
import type { WidgetDraft } from '../specs.ts';
import {
  draft,
  focusOf,
  MAX_BARS,
  measureOf,
  rowCount,
  trendOptions,
  type Drafts,
} from './drafts.ts';
import type { Metric, Plan } from './plan.ts';
import { profile, rowsByValue, sumOf } from './profile.ts';
import { quantityOf } from './quantity.ts';
import { rowsTable } from './rows-table.ts';
import type { Part } from './split.ts';

const MAX_DONUT_SLICES = 6;
const FEWEST_TO_RANK = 3;
const FEWEST_SCATTER_POINTS = 12;
/** From 0 to 10. */
const MAX_SCALE_STEPS = 11;
/** A ring that is nearly all one slice shows nothing. */
const MAX_SLICE_SHARE = 0.85;

/** Over many rows, a level is best told by its average. */
function chartedMeasure(metric: Metric | undefined, plan: Plan): Measure {
  return metric?.calculation === 'latest'
    ? { op: 'mean', column: metric.column }
    : measureOf(metric, plan);
}

function hasNegatives(measure: Measure, { sample }: Plan): boolean {
  return 'column' in measure && sample.some(([, cells]) => Number(cells[measure.column]) < 0);
}

function isRating({ metrics: [main], columns, sample }: Plan): boolean {
  if (!main) return false;
  const scores = profile(findColumn(columns, main.column), sample);
  return quantityOf(scores) === 'score' && scores.distinct <= MAX_SCALE_STEPS;
}

function headlineMeasures(plan: Plan): Measure[] {
  const [main, ...others] = plan.metrics;
  if (!main) return [];
  const { column, calculation } = main;
  // A wide table's rows may be of any size, or sum up each other.
  if (plan.roles.periods.includes(column) && calculation === 'mean') {
    return [
      { op: 'median', column },
      { op: 'max', column },
    ];
  }
  const lead = measureOf(main, plan);
  // The last row of several series is only one of them.
  const rest = others.map((it) => (plan.keys?.length === 0 ? measureOf : chartedMeasure)(it, plan));
  if (calculation === 'sum') {
    return plan.keys?.length
      ? [lead, ...rest]
      : [lead, ...rest.slice(0, 1), { op: 'mean', column }];
  }
  if (isRating(plan)) return [lead, ...rest, { op: 'median', column }];
  return [lead, ...rest, { op: 'max', column }, { op: 'min', column }];
}

function figures(plan: Plan): WidgetDraft[] {
  const figure = (measure: Measure, parts: Part[], title?: string): WidgetDraft =>
    draft(plan, 'number', { measure, ...trendOptions(plan) }, { parts, title });
  const measures = headlineMeasures(plan);
  const [lead = COUNT] = measures;
  const focused = (all: Measure[]): WidgetDraft[] => all.map((it) => figure(it, focusOf(plan)));
  const split = plan.splits[0];
  if (!split) return focused(measures);

  const others = focusOf(plan, split.column);
  const inEachPart = (measure: Measure, title?: string): WidgetDraft[] =>
    split.parts.map((part) => figure(measure, [part, ...others], title));
  if (lead.op === 'sum' || split.isUnit)
    return [...inEachPart(lead), ...focused(measures.slice(1))];
  return [...focused(measures.slice(0, 1)), ...inEachPart(COUNT, 'Rows')];
}

function trend(plan: Plan, metric: Metric | undefined): WidgetDraft[] {
  const { time: groupBy, unit, keys, breakdowns, dateColumn, columns } = plan;
  if (!groupBy) return [];
  const measure = chartedMeasure(metric, plan);
  const config = { measures: [measure], groupBy, unit };
  const parts = focusOf(plan);
  const series = keys?.find((key) => key === breakdowns[0]);
  if (!isAdditive(measure)) {
    const splitBy =
      series && rowsByValue(plan.sample, series).size <= MAX_SERIES ? series : undefined;
    const isOneRowEach = metric && keys?.length === 0 && (unit ?? !dateColumn);
    const title = isOneRowEach ? `${columnName(columns, metric.column)} over time` : undefined;
    return [draft(plan, 'line', { ...config, splitBy, gaps: 'connect' }, { parts, title })];
  }
  const stacks = series && !hasNegatives(measure, plan);
  const layers = stacks ? { splitBy: series, stacked: true } : {};
  // A week with no events had none, but a period with no row is unknown.
  const gaps = keys ? undefined : 'zero';
  return [draft(plan, 'area', { ...config, ...layers, gaps }, { parts })];
}

/** What a ring divides among a column's values: the measure if that makes slices, else the rows. */
function ringMeasure(measure: Measure, groupBy: ColumnId, { sample }: Plan): Measure {
  if (measure.op !== 'sum') return COUNT;
  const sums = [...rowsByValue(sample, groupBy).values()].map((it) => sumOf(it, measure.column));
  const isLopsided = Math.max(...sums) > MAX_SLICE_SHARE * sumOf(sample, measure.column);
  // A lone slice is a first part, with the others to come.
  return isLopsided && sums.length > 1 ? COUNT : measure;
}

/** A ranking of their averages would be led by whichever has a lucky row or two. */
function hasThinGroups(groups: Map<Cell, Row[]>): boolean {
  return (
    groups.size > MAX_BARS && [...groups.values()].some(({ length }) => length < FEWEST_TO_RANK)
  );
}

function breakdowns(plan: Plan): WidgetDraft[] {
  const measure = chartedMeasure(plan.metrics[0], plan);
  const drafts: WidgetDraft[] = [];
  const has = (kind: string): boolean => drafts.some((it) => it.kind === kind);
  // A ring shows neither a negative part nor an average.
  const ringSuits = isAdditive(measure) && !hasNegatives(measure, plan);
  const bars = { measures: [measure], top: MAX_BARS, horizontal: true };

  for (const groupBy of plan.breakdowns) {
    const parts = focusOf(plan, groupBy);
    const groups = rowsByValue(plan.sample, groupBy);
    const { size } = groups;
    // A ring has the sum of its slices in the middle, which would count the lost with the won.
    const isSplit = plan.splits.some(({ column, focus }) => column === groupBy && focus);
    if (plan.roles.labels.includes(groupBy)) {
      if (!('column' in measure) || has('leaderboard')) continue;
      const ranked: Measure = isAdditive(measure) ? measure : { op: 'max', column: measure.column };
      const config = { ...bars, measures: [ranked], groupBy, other: false };
      drafts.push(draft(plan, 'bar', config, { parts }));
    } else if (
      measure.op === 'mean' &&
      groupBy !== plan.wishes.breakdown &&
      hasThinGroups(groups)
    ) {
      drafts.push(draft(plan, 'leaderboard', { groupBy }, { parts }));
    } else if (size <= MAX_DONUT_SLICES && ringSuits && !isSplit && !has('donut')) {
      const part = ringMeasure(measure, groupBy, plan);
      drafts.push(draft(plan, 'donut', { groupBy, measure: part }, { parts }));
    } else if (size > MAX_BARS && !has('leaderboard')) {
      drafts.push(draft(plan, 'leaderboard', { groupBy, measure }, { parts }));
    } else {
      drafts.push(draft(plan, 'bar', { ...bars, groupBy, horizontal: size > 3 }, { parts }));
    }
  }
  return drafts;
}

/** How many gave each score, which an average hides. */
function spread(plan: Plan): WidgetDraft[] {
  const [main] = plan.metrics;
  if (!main || !isRating(plan)) return [];
  return [draft(plan, 'bar', { groupBy: main.column, order: 'label' }, { parts: focusOf(plan) })];
}

function relation(plan: Plan): WidgetDraft[] {
  const { periods, categories } = plan.roles;
  const [y, next] = plan.metrics;
  // Neighbouring periods hardly differ; the first and the last show what has changed.
  const x = periods.length > 1 ? periods.at(-1) : next?.column;
  if (!x || !y || plan.sample.length < FEWEST_SCATTER_POINTS) return [];
  const splitBy = categories.find(({ distinct = Infinity }) => distinct <= MAX_DONUT_SLICES)?.id;
  return [draft(plan, 'scatter', { x, y: y.column, splitBy }, { parts: focusOf(plan) })];
}

/** The board for a list of events or things, or for a single series. */
export function recordDrafts(plan: Plan): Drafts {
  const [main, ...others] = plan.metrics;
  const parts = breakdowns(plan);
  return {
    figures: [rowCount(plan), ...figures(plan)],
    charts: [
      ...trend(plan, main),
      ...parts.slice(0, 1),
      ...spread(plan),
      ...parts.slice(1, 2),
      ...(plan.keys ? others.flatMap((metric) => trend(plan, metric)) : relation(plan)),
      ...parts.slice(2),
    ],
    table: rowsTable(plan),
  };
}
