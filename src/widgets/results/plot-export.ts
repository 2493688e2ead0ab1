import type { WidgetData, WidgetExport } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { chartedMeasures, isCumulative, type SeriesConfig } from '../questions/series-spec.ts';
import { summaryOf } from './groups.ts';
import { plotValues, type AxisKind } from './plot-values.ts';
import { exportedKey, exportedMeasures } from './summary-export.ts';

/** A row for each point that a chart draws, or for each of its series at each point. */
export function plotExport(data: WidgetData<SeriesConfig>, axis: AxisKind): WidgetExport {
  const { config, columns, results } = data;
  const groupings = [config.groupBy, config.splitBy].filter((id) => id !== undefined);
  const measured = exportedMeasures(chartedMeasures(config), columns).map((column) =>
    isCumulative(config) ? { ...column, name: `${column.name} (running total)` } : column,
  );
  const header = [...groupings.map((id) => findColumn(columns, id)), ...measured];
  const result = summaryOf(results);
  if (!result) return { columns: header, rows: [] };

  const rows = plotValues(data, result, axis).flatMap(({ mark, values }) => {
    const key = exportedKey(mark);
    if (!config.splitBy)
      return values.some((it) => it !== null) || !mark.empty ? [[key, ...values]] : [];
    return result.series.flatMap((series, index) =>
      values[index] == null ? [] : [[key, exportedKey(series), values[index]]],
    );
  });
  return { columns: header, rows };
}
