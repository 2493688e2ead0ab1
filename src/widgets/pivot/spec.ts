import * as z from 'zod/mini';
import type { Column, ColumnId } from '../../model/column.ts';
import type { Grouping, SummaryQuery } from '../../model/query.ts';
import type { WidgetSpec } from '../contract.ts';
import { asTitle } from '../labels/columns.ts';
import {
  binSchema,
  groupingOf,
  groupSchema,
  isDivided,
  nameGrouping,
  oneMeasureSchema,
  rankSchema,
  stepSchema,
} from '../questions/grouping.ts';
import { nameMeasure } from '../questions/measure.ts';
import { columnsUsed, rowSelectionSchema, selectionQuery } from '../questions/row-selection.ts';
import { summaryOf } from '../results/groups.ts';
import { asShown, withoutMargins } from './shares.ts';

/** The most groups of each level. The rest are measured as "Other", and buckets grow to fit. */
export const MOST = { rows: 200, inner: 100, columns: 40 };
/** Room for two months of days, and for what is readable at a glance. */
const MOST_BUCKETS = { columns: 62, automatic: 16 };

/** `groupBy` makes its rows, `thenBy` a second level of them, and `splitBy` its columns. */
const schema = z.object({
  ...rowSelectionSchema.shape,
  ...oneMeasureSchema.shape,
  ...groupSchema.shape,
  order: rankSchema.shape.order,
  top: rankSchema.shape.top,
  thenBy: z.optional(z.string()),
  thenUnit: stepSchema,
  thenBin: binSchema,
  splitBy: z.optional(z.string()),
  splitUnit: stepSchema,
  splitBin: binSchema,
  totals: z._default(z.boolean(), true),
  percentOf: z.optional(z.enum(['row', 'column'])),
  heat: z._default(z.boolean(), false),
});
export type PivotConfig = z.infer<typeof schema>;

type Levels = Record<keyof typeof MOST, Grouping | undefined>;

export function levelsOf(config: PivotConfig, columns: readonly Column[]): Levels {
  function level(
    column: ColumnId | undefined,
    unit: PivotConfig['unit'],
    bin: PivotConfig['bin'],
    top: number,
    most: number,
  ): Grouping | undefined {
    if (!column) return undefined;
    const grouping = groupingOf(column, { unit, bin }, columns);
    if (!isDivided(grouping)) return { ...grouping, top, other: true };
    const isAutomatic = grouping.unit === 'auto' || grouping.bin === 'auto';
    return { ...grouping, most: isAutomatic ? MOST_BUCKETS.automatic : most };
  }
  const { top = MOST.rows } = config;
  return {
    rows: level(config.groupBy, config.unit, config.bin, Math.min(top, MOST.rows), MOST.rows),
    inner: level(config.thenBy, config.thenUnit, config.thenBin, MOST.inner, MOST.inner),
    columns: level(
      config.splitBy,
      config.splitUnit,
      config.splitBin,
      MOST.columns,
      MOST_BUCKETS.columns,
    ),
  };
}

export const pivotSpec: WidgetSpec<PivotConfig> = {
  label: 'Pivot',
  description: 'Rows by columns, or a heat map',
  needs: 'dataset',
  size: { w: 8, h: 7 },
  minSize: { w: 3, h: 4 },
  schema,
  version: 1,
  defaults({ measures, breakdown, categories, times }) {
    const others = [...times, ...categories.map(({ id }) => id)].filter((id) => id !== breakdown);
    const [groupBy, splitBy] = breakdown ? [breakdown, ...others] : others;
    return { measure: measures[0], groupBy, splitBy };
  },
  unfinished: ({ groupBy }) => (groupBy ? undefined : 'Choose a column for the rows.'),
  title(config, columns) {
    const { rows, columns: across } = levelsOf(config, columns);
    const names = [rows, across].flatMap((it) => (it ? nameGrouping(it, columns) : []));
    const measured = asTitle(nameMeasure(config.measure, columns));
    return names.length > 0 ? `${measured} by ${names.join(' and ')}` : measured;
  },
  queries(config, columns, scope) {
    const { rows, inner, columns: across } = levelsOf(config, columns);
    const isRanked = rows?.top && (config.order === 'largest' || config.order === 'smallest');
    const main: SummaryQuery = {
      kind: 'summary',
      measures: [config.measure],
      groupBy: [rows, across].filter((it) => it !== undefined),
      inner,
      order: isRanked ? { by: 'measure', descending: config.order === 'largest' } : undefined,
      ...selectionQuery(config, columns, scope),
    };
    return { main };
  },
  usedColumns: (config) =>
    columnsUsed(config, [config.measure], [config.groupBy, config.thenBy, config.splitBy]),
  measures: (config) => [config.measure],
  drawnPart({ config, results }) {
    const shown = asShown(summaryOf(results)!, config);
    return {
      results: { main: config.totals ? shown : withoutMargins(shown) },
    };
  },
};
