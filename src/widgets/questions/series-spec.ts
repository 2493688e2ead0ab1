import * as z from 'zod/mini';
import type { Column } from '../../model/column.ts';
import { isAdditive } from '../../model/measure.ts';
import type { Grouping, Measure, SummaryQuery } from '../../model/query.ts';
import type { WidgetSpec } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { goalSchema, isPaced } from '../results/goal.ts';
import { summaryOf, withoutTotals } from '../results/groups.ts';
import { comparisonSchema } from './comparison.ts';
import {
  binSchema,
  groupedTitle,
  groupQuery,
  groupSchema,
  measuresSchema,
  needsGrouping,
  paletteQuery,
  type Ranked,
} from './grouping.ts';
import { unitOf } from './measure.ts';
import { pacedQueries } from './pace.ts';
import { columnsUsed, selectionQuery, rowSelectionSchema } from './row-selection.ts';

/** With "Other", as many series as a reader can tell apart. */
export const MAX_SERIES = 7;

export const MAX_REFERENCES = 4;

/** A line across a chart. It has no value while it is being written. */
const referenceSchema = z.object({ value: z.nullish(z.number()), label: z.optional(z.string()) });

/** What line, area and bar charts have in common. */
export const seriesSchema = z.object({
  ...rowSelectionSchema.shape,
  ...measuresSchema.shape,
  ...groupSchema.shape,
  ...goalSchema.shape,
  ...comparisonSchema.shape,
  splitBy: z.optional(z.string()),
  splitBin: binSchema,
  stacked: z._default(z.boolean(), false),
  cumulative: z._default(z.boolean(), false),
  /** How to draw a period that has nothing to measure. */
  gaps: z._default(z.enum(['gap', 'zero', 'connect']), 'gap'),
  /** Gives the last measure an axis of its own, as one of another unit has anyway. */
  secondAxis: z._default(z.boolean(), false),
  axisMin: z.optional(z.number()),
  axisMax: z.optional(z.number()),
  references: z._default(z.array(referenceSchema).check(z.maxLength(MAX_REFERENCES)), []),
});
export type SeriesConfig = z.infer<typeof seriesSchema>;

/** A chart's series are either its measures or the values of a column, never both. */
export function chartedMeasures({ measures, splitBy }: SeriesConfig): Measure[] {
  return splitBy ? measures.slice(0, 1) : measures;
}

/** Whether the series on the first axis add up. */
export function canStack(config: SeriesConfig, columns: readonly Column[]): boolean {
  const measures = chartedMeasures(config);
  const units = measures.map((measure) => unitOf(measure, columns));
  return measures.filter((_, index) => units[index] === units[0]).every(isAdditive);
}

export function isCumulative(config: SeriesConfig): boolean {
  return config.cumulative && chartedMeasures(config).every(isAdditive);
}

export function tracksPace(config: SeriesConfig): boolean {
  return config.cumulative && chartedMeasures(config).every((it) => isPaced(config, it));
}

/** An earlier period is one line, so it needs one outline to stand against. */
export function hasOneOutline(config: SeriesConfig): boolean {
  const measures = chartedMeasures(config);
  return config.splitBy ? config.stacked && measures.every(isAdditive) : measures.length === 1;
}

function splitGrouping(
  { splitBy: column, splitBin: bin }: SeriesConfig,
  columns: readonly Column[],
): Grouping | undefined {
  if (!column) return undefined;
  const isBinned = bin && findColumn(columns, column).type === 'number';
  return isBinned ? { column, bin, most: MAX_SERIES } : { column, top: MAX_SERIES, other: true };
}

type SeriesSpec = Omit<
  WidgetSpec<SeriesConfig & Partial<Ranked>>,
  'label' | 'description' | 'schema' | 'defaults'
>;

export const seriesSpec: SeriesSpec = {
  needs: 'dataset',
  size: { w: 6, h: 6 },
  minSize: { w: 3, h: 4 },
  version: 1,
  unfinished: needsGrouping,
  title: (config, columns) => groupedTitle(chartedMeasures(config), config, columns),
  queries(config, columns, scope) {
    const { groupBy, order } = groupQuery(config, columns);
    const split = splitGrouping(config, columns);
    const main: SummaryQuery = {
      kind: 'summary',
      measures: chartedMeasures(config),
      groupBy: split ? [...groupBy, split] : groupBy,
      order,
      ...selectionQuery(config, columns, scope),
    };
    const isOverRange = groupBy[0]?.unit && main.period?.column === config.groupBy;
    if (config.compareWith && isOverRange && hasOneOutline(config)) {
      main.compare = config.compareWith;
      main.accumulates = isCumulative(config);
    }
    return {
      ...pacedQueries(main, tracksPace(config)),
      ...paletteQuery(split?.bin ? undefined : config.splitBy, columns),
    };
  },
  usedColumns: (config) =>
    columnsUsed(config, chartedMeasures(config), [config.groupBy, config.splitBy]),
  measures: chartedMeasures,
  targeting(config) {
    // Like an earlier period, a target is one line.
    const isClear = hasOneOutline(config) || (!config.splitBy && !config.stacked);
    const buildsUp = isCumulative(config);
    return isClear ? { measures: 1, buildsUp, hasTotal: buildsUp } : undefined;
  },
  drawnPart: ({ config, results }) => ({
    config: { ...config, measures: chartedMeasures(config) },
    results:
      config.goal !== undefined || summaryOf(results)?.standing ? results : withoutTotals(results),
  }),
};
