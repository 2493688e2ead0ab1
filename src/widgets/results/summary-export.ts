import type { Column, ColumnId } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import type { Group } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { FIGURE_LABELS, FIGURES, type Standing } from '../../model/standing.ts';
import type { WidgetExport, WidgetData } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { OTHER_LABEL, summaryOf } from './groups.ts';
import { describeMeasure, measureDisplay } from '../questions/measure.ts';

export function exportedKey(group: Group): Cell {
  return group.other ? OTHER_LABEL : group.key;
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
    columns: [findColumn(columns, groupBy), ...measured],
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
