import type { ColumnId } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import type { Cell, Row } from '../../model/row.ts';
import { formatBucket } from '../labels/format-bucket.ts';
import { columnName } from '../labels/columns.ts';
import { MAX_SERIES } from '../questions/series-spec.ts';
import type { WidgetDraft } from '../specs.ts';
import { draft, focusOf, MAX_BARS, rowCount, trendOptions, type Drafts } from './drafts.ts';
import type { Metric, Plan } from './plan.ts';
import { rowsByValue, sumOf } from './profile.ts';
import { rowsTable } from './rows-table.ts';
import { only, rowsIn, type Part } from './split.ts';

/** With many more periods a chart would merge them, and its sums would run over time. */
const MAX_SUMMED_PERIODS = 500;

type Timed = Plan & { time: ColumnId };

function inOrderOfTime(a: Cell, b: Cell): number {
  return typeof a === 'number' ? a - Number(b) : String(a) < String(b) ? -1 : 1;
}

function lastPeriod(rows: readonly Row[], { time }: Timed, column: ColumnId): [Cell, Row[]] {
  const measured = rows.filter(([, cells]) => typeof cells[column] === 'number');
  const periods = [...rowsByValue(measured, time)].toSorted(([a], [b]) => inOrderOfTime(a, b));
  return periods.at(-1) ?? [null, []];
}

/** The series, the greatest at its last period first. */
function rankedSeries(plan: Timed, series: ColumnId, { column }: Metric): Cell[] {
  return [...rowsByValue(rowsIn(plan.sample, focusOf(plan)), series)]
    .map(([key, rows]) => ({ key, size: sumOf(lastPeriod(rows, plan, column)[1], column) }))
    .toSorted((a, b) => b.size - a.size)
    .map(({ key }) => key);
}

/** A line for each series. Beyond the colours there are, it picks some: an "Other" would blend. */
function lines(plan: Timed, metric: Metric, op: 'sum' | 'mean', series?: ColumnId): WidgetDraft {
  const { columns, time: groupBy, unit, dateColumn, keys = [] } = plan;
  const ranked = series ? rankedSeries(plan, series, plan.metrics[0] ?? metric) : [];
  const picked =
    series && ranked.length > MAX_SERIES
      ? [{ ...only(series, ranked.slice(0, MAX_SERIES)), label: `${MAX_SERIES} selected` }]
      : [];
  const isOneRowEach = keys.every((key) => key === series) && (unit ?? !dateColumn);
  const name = columnName(columns, metric.column);
  const measured = op === 'sum' || isOneRowEach ? name : `Average ${name}`;
  return draft(
    plan,
    'line',
    { measures: [{ op, column: metric.column }], groupBy, unit, splitBy: series, gaps: 'connect' },
    {
      parts: [...focusOf(plan), ...picked],
      title: `${measured} over time${series ? `, by ${columnName(columns, series)}` : ''}`,
    },
  );
}

/** Each line is one thing, so its latest row is its level, and stays so as periods are added. */
function bySeries(plan: Timed, main: Metric, series: ColumnId): Drafts {
  const latest = ({ column }: Metric): Measure => ({ op: 'latest', column, by: plan.time });
  const parts = focusOf(plan);
  const ofOne = parts.filter(({ filter }) => filter.column !== series);
  const [, ...others] = plan.metrics;
  const ranked = rankedSeries(plan, series, main);
  const ranking = { groupBy: series, top: MAX_BARS };
  const figures = ranked.slice(0, 3).map((key) => {
    const config = { measure: latest(main), ...trendOptions(plan) };
    return draft(plan, 'number', config, { parts: [only(series, [key]), ...ofOne] });
  });
  const table = { groupBy: series, measures: plan.metrics.map(latest), totals: false };
  const title = `Latest figures by ${columnName(plan.columns, series)}`;
  return {
    figures: [rowCount(plan), ...figures],
    charts: [
      lines(plan, main, 'mean', series),
      draft(plan, 'leaderboard', { ...ranking, measure: latest(main) }, { parts }),
      ...others.map((metric) => lines(plan, metric, 'mean', series)),
    ],
    table: others.length > 0 ? draft(plan, 'table', table, { parts, title }) : rowsTable(plan),
  };
}

/** Several things make up each line, so figures are of one period, which their titles name. */
function byPeriod(plan: Timed, main: Metric): Drafts {
  const { time, unit, dateColumn, breakdowns } = plan;
  const rows = rowsIn(plan.sample, focusOf(plan));
  const keepsPeriodsApart =
    (unit ?? !dateColumn) && rowsByValue(rows, time).size <= MAX_SUMMED_PERIODS;
  const measureOf = ({ addsAcross, column }: Metric): Measure => ({
    op: addsAcross ? 'sum' : 'mean',
    column,
  });
  const [period] = lastPeriod(rows, plan, main.column);
  const label = dateColumn ? formatBucket(String(period), unit ?? 'day', 'UTC') : String(period);
  const parts: Part[] = [...focusOf(plan), { ...only(time, [period]), label }];
  const bars = { measures: [measureOf(main)], top: MAX_BARS, other: false, horizontal: true };
  const readable = breakdowns.filter(
    (id) => id === plan.wishes.breakdown || !plan.roles.codes.includes(id),
  );
  return {
    figures: [
      rowCount(plan),
      ...plan.metrics.map((it) => draft(plan, 'number', { measure: measureOf(it) }, { parts })),
    ],
    charts: [
      lines(plan, main, main.addsAcross && keepsPeriodsApart ? 'sum' : 'mean', readable[0]),
      ...readable.map((groupBy) => draft(plan, 'bar', { ...bars, groupBy }, { parts })),
    ],
    table: rowsTable(plan),
  };
}

/** The board for levels of several things, or nothing if the plan is not for one. */
export function seriesDrafts(plan: Plan): Drafts | undefined {
  const { time, metrics, breakdowns } = plan;
  const [[main], [series]] = [metrics, breakdowns];
  const keys = plan.keys ?? breakdowns.slice(0, 1);
  if (!time || main?.calculation !== 'latest' || keys.length === 0) return undefined;
  return series && keys.every((key) => key === series)
    ? bySeries({ ...plan, time }, main, series)
    : byPeriod({ ...plan, time }, main);
}
