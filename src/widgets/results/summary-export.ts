import type { Column, ColumnId } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import type { Division, Group } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { FIGURE_LABELS, FIGURES, type Standing } from '../../model/standing.ts';
import type { WidgetExport, WidgetData } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { CYCLE_NAMES } from '../labels/format-cycle.ts';
import { OTHER_LABEL, summaryOf } from './groups.ts';
import { describeMeasure, measureDisplay } from '../questions/measure.ts';

export function exportedKey(group: Group): Cell {
  return group.other ? OTHER_LABEL : group.key;
}

/** The column of a grouping's keys, which for bins and cycles are not the column's own values. */
export function exportedColumn(
  column: Column,
  { bin, cycle }: Division = {},
): WidgetExport['columns'][number] {
  if (cycle)
    return {
      name: `${column.name} (${CYCLE_NAMES[cycle]}${cycle === 'weekday' ? ', 1 is Monday' : ''})`,
      type: 'number',
    };
  return bin ? { name: `${column.name} (start of a bin of ${bin})`, type: 'number' } : column;
}

export function exportedMeasures(
  measures: readonly Measure[],
  columns: readonly Column[],
): WidgetExport['columns'] {
  return measures.map((measure) => ({
    name: describeMeasure(measure, columns),
    type: measureDisplay(measure, columns).type,
  }));
}

/** A summary as unformatted cells: its totals, or a row for each group that has rows. */
export function summaryExport(
  { results, columns }: WidgetData,
  measures: readonly Measure[],
  groupBy?: ColumnId,
): WidgetExport {
  const result = summaryOf(results);
  const measured = exportedMeasures(measures, columns);
  if (!groupBy) return { columns: measured, rows: result ? [result.totals] : [] };
  const groups = result?.marks.filter((mark) => !mark.empty) ?? [];
  return {
    columns: [exportedColumn(findColumn(columns, groupBy), result), ...measured],
    rows: groups.map((group) => [exportedKey(group), ...group.values]),
  };
}

/** Adds each row's standing, if any has one. */
export function withStandings(
  { columns, rows }: WidgetExport,
  standings: (Standing | undefined)[] = [],
): WidgetExport {
  const figures = FIGURES.filter((figure) => standings.some((it) => it?.[figure] !== undefined));
  return {
    columns: [
      ...columns,
      ...figures.map((it) => ({ name: FIGURE_LABELS[it], type: 'number' as const })),
    ],
    rows: rows.map((row, index) => [
      ...row,
      ...figures.map((it) => standings[index]?.[it] ?? null),
    ]),
  };
}
