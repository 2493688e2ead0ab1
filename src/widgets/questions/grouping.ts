import * as z from 'zod/mini';
import { TIME_UNITS } from '../../model/calendar.ts';
import { isTemporal, numberFormatSchema, type Column, type ColumnId } from '../../model/column.ts';
import { measureSchema, type Measure, type SummaryQuery } from '../../model/query.ts';
import { asTitle, columnName, findColumn } from '../labels/columns.ts';
import { COUNT, nameMeasure } from './measure.ts';

export const MAX_MEASURES = 8;

export const oneMeasureSchema = z.object({
  measure: z._default(measureSchema, COUNT),
  format: z.optional(numberFormatSchema),
});

export const measuresSchema = z.object({
  measures: z._default(z.array(measureSchema).check(z.minLength(1), z.maxLength(MAX_MEASURES)), [
    COUNT,
  ]),
  format: z.optional(numberFormatSchema),
});

export const groupSchema = z.object({
  groupBy: z.optional(z.string()),
  unit: z._default(z.enum([...TIME_UNITS, 'auto']), 'auto'),
});
export type Grouped = z.infer<typeof groupSchema>;

export const topSchema = z.int().check(z.gte(1), z.lte(1000));

export const rankSchema = z.object({
  top: z.optional(topSchema),
  other: z._default(z.boolean(), true),
  order: z._default(z.enum(['largest', 'smallest', 'label']), 'largest'),
});
export type Ranked = z.infer<typeof rankSchema>;

/** Time runs in order and unbroken, so ranking applies to other columns only. */
export function groupQuery(
  config: Grouped & Partial<Ranked>,
  columns: readonly Column[],
): Pick<SummaryQuery, 'groupBy' | 'order'> {
  const { groupBy: column, unit, top, other, order = 'label' } = config;
  if (column === undefined) return { groupBy: [] };
  if (isTemporal(findColumn(columns, column).type)) return { groupBy: [{ column, unit }] };
  return {
    groupBy: [{ column, top, other: other && top !== undefined }],
    order: { by: order === 'label' ? 'key' : 'measure', descending: order === 'largest' },
  };
}

/** One for each colour of the palette. */
export const MAX_COLOURED = 8;

/** A column's commonest values in the whole dataset, which settle the colours of its categories. */
export function paletteQuery(
  column: ColumnId | undefined,
  columns: readonly Column[],
): Record<string, SummaryQuery> {
  if (column === undefined || isTemporal(findColumn(columns, column).type)) return {};
  return {
    palette: {
      kind: 'summary',
      measures: [COUNT],
      groupBy: [{ column, top: MAX_COLOURED }],
      filter: { column, op: 'not-blank' },
      order: { by: 'measure', descending: true },
    },
  };
}

export function needsGrouping({ groupBy }: { groupBy?: ColumnId }): string | undefined {
  return groupBy === undefined ? 'Choose a column to group by.' : undefined;
}

export function groupedTitle(
  measures: readonly Measure[],
  groupBy: ColumnId | undefined,
  columns: readonly Column[],
): string {
  const measured = asTitle(measures.map((measure) => nameMeasure(measure, columns)).join(', '));
  if (groupBy === undefined) return measured;
  return isTemporal(findColumn(columns, groupBy).type)
    ? `${measured} over time`
    : `${measured} by ${columnName(columns, groupBy)}`;
}
