import { isTemporal, type Column } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import type { Row } from '../../model/row.ts';
import { GRID_COLUMNS } from '../contract.ts';
import { columnRoles, type ColumnRoles } from './column-roles.ts';
import { findColumn } from '../labels/columns.ts';
import { COUNT, isAdditive } from '../questions/measure.ts';
import { draftWidget, type WidgetDraft } from '../specs.ts';

export interface PlacedWidget extends WidgetDraft {
  x: number;
  y: number;
}

const MAX_FIGURES = 4;
const MAX_DONUT_SLICES = 6;
const MAX_BARS = 8;
const FEWEST_SCATTER_POINTS = 12;
const MAX_TABLE_PERIODS = 7;
/** A ring that is nearly all one slice shows nothing. */
const MAX_SLICE_SHARE = 0.85;
const SUMMARY_ROW = /^((grand )?total|world)$/i;
const HEIGHTS = { bareFigures: 2, figures: 3, charts: 6, table: 7 };

interface Dataset extends ColumnRoles {
  columns: readonly Column[];
  sample: readonly Row[];
}

/**
 * The board that a first import gets. The sample should be a few hundred rows; spread over the
 * dataset is best, since a sorted file starts with one category only.
 */
export function starterWidgets(columns: readonly Column[], sample: readonly Row[]): PlacedWidget[] {
  const dataset = { ...columnRoles(columns, sample), columns, sample };
  const parts = breakdowns(dataset);
  const [first, second, third] = [
    ...trends(dataset),
    ...parts.slice(0, 2),
    ...relations(dataset),
    ...parts.slice(2),
  ];
  // Three bands have the shape of a wall screen; more would shrink its text.
  const bands = [
    { widgets: figures(dataset), h: dateColumn(dataset) ? HEIGHTS.figures : HEIGHTS.bareFigures },
    { widgets: [first, second].filter((it) => it !== undefined), h: HEIGHTS.charts },
    { widgets: [third, table(dataset)].filter((it) => it !== undefined), h: HEIGHTS.table },
  ];

  let y = 0;
  return bands.flatMap(({ widgets, h }) => {
    const placed = placeBand(widgets, y, h);
    if (placed.length > 0) y += h;
    return placed;
  });
}

/** Fills the width: evenly, except that of a pair, the kind that needs less takes a third. */
function placeBand(widgets: WidgetDraft[], y: number, h: number): PlacedWidget[] {
  const [left, right] = widgets;
  const uneven = widgets.length === 2 && left && right && left.w !== right.w;
  let x = 0;
  return widgets.map((widget) => {
    const narrower = uneven && widget.w === Math.min(left.w, right.w);
    const w = uneven ? (narrower ? 4 : 8) : GRID_COLUMNS / widgets.length;
    x += w;
    return { ...widget, x: x - w, y, w, h };
  });
}

function dateColumn({ times, columns }: Dataset): string | undefined {
  return times.find((id) => isTemporal(findColumn(columns, id).type));
}

/** Whether a row such as "Total" sums up the others, so that adding all up would count twice. */
function hasSummaryRow({ labels, sample }: Dataset): boolean {
  return sample.some(([, cells]) => labels.some((id) => SUMMARY_ROW.test(String(cells[id]))));
}

function headlineMeasures(dataset: Dataset): Measure[] {
  const [lead, ...others] = dataset.measures;
  if (!lead) return [];
  const { column } = lead;
  if (hasSummaryRow(dataset))
    return [
      { op: 'median', column },
      { op: 'max', column },
    ];
  if (lead.op === 'sum') return [lead, ...others.slice(0, 1), { op: 'mean', column }];
  return [lead, ...others, { op: 'max', column }];
}

function figures(dataset: Dataset): WidgetDraft[] {
  const { categories, labels, columns } = dataset;
  const widest =
    categories.toSorted((a, b) => (b.distinct ?? 0) - (a.distinct ?? 0))[0]?.id ?? labels[0];
  const candidates = [
    COUNT,
    ...headlineMeasures(dataset),
    widest === undefined ? undefined : ({ op: 'distinct', column: widest } as const),
  ];
  const date = dateColumn(dataset);
  return candidates
    .filter((measure) => measure !== undefined)
    .slice(0, MAX_FIGURES)
    .map((measure) => {
      const draft = draftWidget(
        'number',
        { measure, dateColumn: date, sparkline: true, compare: true },
        columns,
      );
      return measure === COUNT ? { ...draft, title: 'Rows' } : draft;
    });
}

function trends({ times: [groupBy], measures, columns }: Dataset): WidgetDraft[] {
  const measure = measures[0] ?? COUNT;
  if (!groupBy) return [];
  return [
    draftWidget(isAdditive(measure) ? 'area' : 'line', { measures: [measure], groupBy }, columns),
  ];
}

function hasNegatives(measure: Measure, sample: readonly Row[]): boolean {
  return 'column' in measure && sample.some(([, cells]) => Number(cells[measure.column]) < 0);
}

/** What a ring divides among a column's values: the measure if that makes slices, else the rows. */
function ringMeasure(measure: Measure, groupBy: string, sample: readonly Row[]): Measure {
  if (measure.op !== 'sum') return COUNT;
  const sums = new Map<unknown, number>();
  let total = 0;
  for (const [, cells] of sample) {
    const amount = Number(cells[measure.column] ?? 0);
    sums.set(cells[groupBy], (sums.get(cells[groupBy]) ?? 0) + amount);
    total += amount;
  }
  return Math.max(...sums.values()) > MAX_SLICE_SHARE * total ? COUNT : measure;
}

function breakdowns(dataset: Dataset): WidgetDraft[] {
  const { categories, labels, measures, columns } = dataset;
  const measure = measures[0] ?? COUNT;
  const shared = { dateColumn: dateColumn(dataset) };
  const drafts: WidgetDraft[] = [];
  const has = (kind: string): boolean => drafts.some((draft) => draft.kind === kind);
  // A ring cannot show a negative part.
  const ringSuits = !isAdditive(measure) || !hasNegatives(measure, dataset.sample);

  for (const { id: groupBy, distinct = MAX_BARS } of categories) {
    if (distinct <= MAX_DONUT_SLICES && ringSuits && !has('donut')) {
      const part = ringMeasure(measure, groupBy, dataset.sample);
      drafts.push(draftWidget('donut', { ...shared, groupBy, measure: part }, columns));
    } else if (distinct > MAX_BARS && !has('leaderboard')) {
      drafts.push(draftWidget('leaderboard', { ...shared, groupBy, measure }, columns));
    } else {
      drafts.push(
        draftWidget(
          'bar',
          { ...shared, groupBy, measures: [measure], top: MAX_BARS, horizontal: distinct > 5 },
          columns,
        ),
      );
    }
  }
  const [label] = labels;
  if (label && measure !== COUNT && !has('leaderboard')) {
    const ranking = {
      ...shared,
      groupBy: label,
      measures: [measure],
      top: MAX_BARS,
      other: false,
      horizontal: true,
    };
    drafts.push(draftWidget('bar', ranking, columns));
  }
  return drafts;
}

function relations(dataset: Dataset): WidgetDraft[] {
  const {
    measures: [y, next],
    periods,
    categories,
    columns,
    sample,
  } = dataset;
  // Neighbouring periods hardly differ; the first and the last show what has changed.
  const x = periods.length > 1 ? periods.at(-1) : next?.column;
  if (!x || !y || sample.length < FEWEST_SCATTER_POINTS) return [];
  const splitBy = categories.find(({ distinct = Infinity }) => distinct <= MAX_DONUT_SLICES)?.id;
  return [draftWidget('scatter', { x, y: y.column, splitBy }, columns)];
}

function table(dataset: Dataset): WidgetDraft {
  const {
    labels: [label],
    periods,
  } = dataset;
  const [latest] = periods;
  if (label && latest && periods.length > MAX_TABLE_PERIODS) {
    const columns = [label, ...periods.slice(0, MAX_TABLE_PERIODS).toReversed()];
    const sort = { column: latest, descending: true };
    return draftWidget('table', { columns, sort }, dataset.columns);
  }
  const date = dateColumn(dataset);
  if (!date) return draftWidget('table', {}, dataset.columns);
  const config = { dateColumn: date, sort: { column: date, descending: true } };
  return { ...draftWidget('table', config, dataset.columns), title: 'Latest records' };
}
