import type { WidgetData, WidgetExport } from '../contract.ts';
import { summaryOf } from '../results/groups.ts';
import type { PivotConfig } from './spec.ts';
import { pivotTable, TOTAL_LABEL } from './table.ts';

/** As it is drawn, but with a column for each level of rows. */
export function pivotExport(data: WidgetData<PivotConfig>): WidgetExport {
  const result = summaryOf(data.results);
  if (!result) return { columns: [], rows: [] };
  const { levels, columns, rows, total, display } = pivotTable(data, result);
  const listed = total ? [...rows, total] : rows.filter(({ role }) => role !== 'total');
  return {
    columns: [
      ...levels.map((name) => ({ name, type: 'text' as const })),
      ...columns.map(({ label }) => ({ name: label, type: display.type })),
    ],
    rows: listed.map(({ label, parent, cells }) => {
      const names = parent === undefined ? [label, TOTAL_LABEL] : [parent, label];
      return [...names.slice(0, levels.length), ...cells];
    }),
  };
}
