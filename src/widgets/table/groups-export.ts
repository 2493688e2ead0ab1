import type { Mark } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { WidgetData, WidgetExport } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { earlierColumn, isListed, movementOf } from '../results/compared.ts';
import { summaryOf } from '../results/groups.ts';
import {
  exportedColumn,
  exportedKey,
  exportedMeasures,
  withStandings,
} from '../results/summary-export.ts';
import type { TableConfig } from './spec.ts';

export const TOTALS_LABEL = 'All';

/** A grouped table as unformatted cells. A change is the difference, which a sheet can add up. */
export function groupsExport({ config, columns, results }: WidgetData<TableConfig>): WidgetExport {
  const result = summaryOf(results);
  const measured = exportedMeasures(config.measures, columns);
  const baseline = result?.comparison && !result.comparison.lacking && config.compareWith;
  const header = measured.flatMap((it) =>
    baseline && it.type === 'number'
      ? [it, earlierColumn(it, baseline), { ...it, name: `${it.name} (change)` }]
      : [it],
  );
  const cells = ({ values, comparison }: Pick<Mark, 'values' | 'comparison'>): Cell[] =>
    values.flatMap((value, index) =>
      baseline && measured[index]?.type === 'number'
        ? [
            value,
            comparison?.previous[index] ?? null,
            movementOf(comparison, index)?.difference ?? null,
          ]
        : [value],
    );
  const listed = result?.marks.filter(isListed) ?? [];
  const rows = listed.map((it) => [exportedKey(it), ...cells(it)]);
  if (result && config.totals)
    rows.push([TOTALS_LABEL, ...cells({ ...result, values: result.totals })]);
  return withStandings(
    { columns: [exportedColumn(findColumn(columns, config.groupBy), result), ...header], rows },
    [...listed, result].map((it) => it?.standing),
  );
}
