import type { Cell } from '../../model/row.ts';
import { FIGURE_LABELS } from '../../model/standing.ts';
import type { WidgetData, WidgetExport } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { chartedMeasures, isCumulative, type SeriesConfig } from '../questions/series-spec.ts';
import { earlierColumn } from './compared.ts';
import { summaryOf } from './groups.ts';
import { plotValues, type AxisKind } from './plot-values.ts';
import { exportedColumn, exportedKey, exportedMeasures } from './summary-export.ts';

/** A row for each point that a chart draws, or for each of its series at each point. */
export function plotExport(data: WidgetData<SeriesConfig>, axis: AxisKind): WidgetExport {
  const { config, columns, results } = data;
  const groupings = [config.groupBy, config.splitBy].filter((id) => id !== undefined);
  const measured = exportedMeasures(chartedMeasures(config), columns).map((column) =>
    isCumulative(config) ? { ...column, name: `${column.name} (running total)` } : column,
  );
  const result = summaryOf(results);
  const keys = groupings.map((id, level) =>
    exportedColumn(findColumn(columns, id), level === 0 ? result : result?.seriesBy),
  );
  const header = [...keys, ...measured];
  if (!result) return { columns: header, rows: [] };

  const plotted = plotValues(data, result, axis);
  const baseline = plotted.some((it) => it.previous != null) && config.compareWith;
  const hasTargets = plotted.some(({ mark }) => mark.standing);
  const rows = plotted.flatMap(({ mark, values, previous = null }): Cell[][] => {
    const key = exportedKey(mark);
    const guides = [
      ...(baseline ? [previous] : []),
      ...(hasTargets ? [mark.standing?.target ?? null] : []),
    ];
    if (!config.splitBy) {
      const cells = [...values, ...guides];
      return cells.some((it) => it !== null) || !mark.empty ? [[key, ...cells]] : [];
    }
    const bySeries = result.series.flatMap((series, index) =>
      values[index] == null
        ? []
        : [[key, exportedKey(series), values[index], ...guides.map(() => null)]],
    );
    // These lines are those of the whole stack, so they have a row of their own.
    return guides.every((it) => it === null)
      ? bySeries
      : [...bySeries, [key, null, null, ...guides]];
  });
  if (baseline) header.push(earlierColumn(measured[0]!, baseline));
  if (hasTargets) header.push({ name: FIGURE_LABELS.target, type: 'number' });
  return { columns: header, rows };
}
