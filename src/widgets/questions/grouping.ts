import * as z from 'zod/mini';
import { TIME_UNITS } from '../../model/calendar.ts';
import { isTemporal, numberFormatSchema, type Column, type ColumnId } from '../../model/column.ts';
import { CYCLES, isCycle } from '../../model/cycle.ts';
import {
  type Grouping,
  type Measure,
  measureSchema,
  type SummaryQuery,
} from '../../model/query.ts';
import { asTitle, columnName, findColumn } from '../labels/columns.ts';
import { CYCLE_NAMES } from '../labels/format-cycle.ts';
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

/** How a column of dates or times is divided. */
export const stepSchema = z._default(z.enum([...TIME_UNITS, ...CYCLES, 'auto']), 'auto');
export type Step = z.infer<typeof stepSchema>;

export const BIN_WIDTHS = { min: 0.0001, max: 1e12 };

/** How a column of numbers is. Without one, each number is a group. */
export const binSchema = z.optional(
  z.union([z.number().check(z.gte(BIN_WIDTHS.min), z.lte(BIN_WIDTHS.max)), z.literal('auto')]),
);

export const groupSchema = z.object({
  groupBy: z.optional(z.string()),
  unit: stepSchema,
  bin: binSchema,
});
export type Grouped = z.infer<typeof groupSchema>;

export function groupingOf(
  column: ColumnId,
  { unit = 'auto', bin }: Partial<Pick<Grouped, 'unit' | 'bin'>>,
  columns: readonly Column[],
): Grouping {
  const { type } = findColumn(columns, column);
  if (!isTemporal(type)) return type === 'number' && bin ? { column, bin } : { column };
  if (!isCycle(unit)) return { column, unit };
  return type === 'date' && unit === 'hour-of-day'
    ? { column, unit: 'auto' }
    : { column, cycle: unit };
}

/** Whether it makes buckets, which run in an order of their own. */
export function isDivided({ unit, bin, cycle }: Omit<Grouping, 'column'>): boolean {
  return (unit ?? bin ?? cycle) !== undefined;
}

/** Whether its groups can be set against an earlier period's, or a target. */
export function isComparable({ bin, cycle }: Grouping): boolean {
  return !bin && !cycle;
}

export const topSchema = z.int().check(z.gte(1), z.lte(1000));

export const rankSchema = z.object({
  top: z.optional(topSchema),
  other: z._default(z.boolean(), true),
  /** `auto` is the order of the column's values if they have one, and otherwise `largest`. */
  order: z._default(z.enum(['auto', 'largest', 'smallest', 'label']), 'auto'),
});
export type Ranked = z.infer<typeof rankSchema>;

/** Buckets run in order and unbroken, so ranking applies to other groups only. */
export function groupQuery(
  config: Grouped & Partial<Ranked>,
  columns: readonly Column[],
): Pick<SummaryQuery, 'groupBy' | 'order'> {
  const { groupBy: column, top, other, order = 'label' } = config;
  if (column === undefined) return { groupBy: [] };
  const grouping = groupingOf(column, config, columns);
  if (isDivided(grouping)) return { groupBy: [grouping] };
  return {
    groupBy: [{ column, top, other: other && top !== undefined }],
    order: {
      by: order === 'label' ? 'key' : 'measure',
      descending: order === 'largest' || order === 'auto',
    },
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
  config: Partial<Grouped>,
  columns: readonly Column[],
): string {
  const measured = asTitle(
    measures
      .map((measure) => nameMeasure(measure, columns))
      .join(measures.length === 2 ? ' and ' : ', '),
  );
  if (config.groupBy === undefined) return measured;
  const grouping = groupingOf(config.groupBy, config, columns);
  return grouping.unit
    ? `${measured} over time`
    : `${measured} by ${nameGrouping(grouping, columns)}`;
}

export function nameGrouping(
  { column, unit, cycle }: Grouping,
  columns: readonly Column[],
): string {
  if (cycle) return CYCLE_NAMES[cycle];
  return unit && unit !== 'auto' ? unit : columnName(columns, column);
}
