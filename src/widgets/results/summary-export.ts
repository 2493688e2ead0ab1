import type { ColumnId } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import type { Group } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import type { WidgetExport, WidgetData } from '../contract.ts';
import { columnName } from '../labels/columns.ts';
import { OTHER_LABEL, summaryOf } from './groups.ts';
import { describeMeasure } from '../questions/measure.ts';

function keyOf(group: Group): Cell {
  return group.other ? OTHER_LABEL : group.key;
}

/** A summary as unformatted cells: one row per group, or per pair of group and series. */
export function summaryExport(
  { results, columns }: WidgetData,
  measures: readonly Measure[],
  groupBy?: ColumnId,
  splitBy?: ColumnId,
): WidgetExport {
  const result = summaryOf(results);
  const groupings = [groupBy, splitBy].filter((id) => id !== undefined);
  const header = [
    ...groupings.map((id) => columnName(columns, id)),
    ...measures.map((measure) => describeMeasure(measure, columns)),
  ];
  if (!result) return { header, rows: [] };
  if (!groupBy) return { header, rows: [result.totals] };
  if (!splitBy) return { header, rows: result.marks.map((mark) => [keyOf(mark), ...mark.values]) };

  const rows = result.marks.flatMap((mark) =>
    result.series.flatMap((series, index) => {
      const values = mark.bySeries?.[index];
      return values ? [[keyOf(mark), keyOf(series), ...values]] : [];
    }),
  );
  return { header, rows };
}
