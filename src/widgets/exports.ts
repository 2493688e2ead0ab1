// Apart from the specs, which every screen downloads.
import type { WidgetData, WidgetExport } from './contract.ts';
import type { FunnelConfig } from './funnel/spec.ts';
import { funnelOf } from './funnel/stages.ts';
import { findColumn } from './labels/columns.ts';
import { pivotExport } from './pivot/export.ts';
import { progressOf, type ProgressConfig } from './progress/spec.ts';
import { summaryOf } from './results/groups.ts';
import { plotExport } from './results/plot-export.ts';
import { summaryExport, withStandings } from './results/summary-export.ts';
import type { ScatterConfig } from './scatter/spec.ts';
import type { ConfigOf, WidgetKind } from './specs.ts';
import { groupsExport } from './table/groups-export.ts';
import { shownColumns, type TableConfig } from './table/spec.ts';

const nothing = (): WidgetExport => ({ columns: [], rows: [] });

const EXPORTS: { [Kind in WidgetKind]: (data: WidgetData<ConfigOf<Kind>>) => WidgetExport } = {
  number: (data) =>
    withStandings(summaryExport(data, [data.config.measure]), [summaryOf(data.results)?.standing]),
  line: (data) => plotExport(data, 'proportional'),
  area: (data) => plotExport(data, 'proportional'),
  bar: (data) => plotExport(data, 'even'),
  donut: (data) => summaryExport(data, [data.config.measure], data.config.groupBy),
  scatter: pointsExport,
  funnel: funnelExport,
  progress: progressExport,
  leaderboard: (data) =>
    withStandings(
      summaryExport(data, [data.config.measure], data.config.groupBy),
      summaryOf(data.results)?.marks.map(({ standing }) => standing),
    ),
  table: (data) => (data.config.groupBy ? groupsExport(data) : rowsExport(data)),
  pivot: pivotExport,
  text: nothing,
  image: nothing,
};

/** The values that a widget draws. */
export function exportWidget(kind: WidgetKind, data: WidgetData): WidgetExport {
  return (EXPORTS[kind] as (data: WidgetData) => WidgetExport)(data);
}

function funnelExport(data: WidgetData<FunnelConfig>): WidgetExport {
  const { columns } = summaryExport(data, [data.config.measure], data.config.groupBy);
  const result = summaryOf(data.results);
  const stages = result ? funnelOf(data, result).stages : [];
  return {
    columns: [...columns, { name: 'Conversion', type: 'number' }],
    rows: stages.map(({ key, value, conversion = null }) => [key, value, conversion]),
  };
}

function progressExport(data: WidgetData<ProgressConfig>): WidgetExport {
  const { measure, goal = summaryOf(data.results)?.standing?.target ?? null } = data.config;
  const { columns, rows } = summaryExport(data, [measure]);
  return {
    columns: [...columns, { name: 'Goal', type: 'number' }],
    rows: rows.map(([value]) => [progressOf(value, measure), goal]),
  };
}

function pointsExport({
  config,
  columns,
  results: { main },
}: WidgetData<ScatterConfig>): WidgetExport {
  const shown = [config.x, config.y, config.splitBy].filter((id) => id !== undefined);
  const points = main?.kind === 'points' ? main.points : [];
  return {
    columns: shown.map((id) => findColumn(columns, id)),
    rows: points.map(({ x, y, series = null }) => [x, y, series].slice(0, shown.length)),
  };
}

function rowsExport({ config, columns, results: { main } }: WidgetData<TableConfig>): WidgetExport {
  const shown = shownColumns(config, columns);
  const rows = main?.kind === 'rows' ? main.rows : [];
  return {
    columns: shown,
    rows: rows.map(([, cells]) => shown.map((column) => cells[column.id] ?? null)),
  };
}
