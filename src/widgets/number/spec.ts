import * as z from 'zod/mini';
import type { Query } from '../../model/query.ts';
import type { Verdict } from '../../model/standing.ts';
import type { WidgetData, WidgetSpec } from '../contract.ts';
import { asNumber } from '../labels/format-value.ts';
import { figuresSchema, targetSchema } from '../questions/target.ts';
import { judgeThresholds, thresholdsSchema } from '../results/goal.ts';
import { comparisonSchema } from '../questions/comparison.ts';
import { oneMeasureSchema } from '../questions/grouping.ts';
import { describeMeasure } from '../questions/measure.ts';
import {
  columnsUsed,
  dateColumnOf,
  selectionQuery,
  rowSelectionSchema,
} from '../questions/row-selection.ts';
import { summaryOf } from '../results/groups.ts';

const schema = z.object({
  ...rowSelectionSchema.shape,
  ...oneMeasureSchema.shape,
  ...thresholdsSchema.shape,
  ...comparisonSchema.shape,
  ...targetSchema.shape,
  ...figuresSchema.shape,
  sparkline: z._default(z.boolean(), false),
  /** With the period before, unless `compareWith` names another. */
  compare: z._default(z.boolean(), false),
});
export type NumberConfig = z.infer<typeof schema>;

export function numberVerdict({ config, results }: WidgetData<NumberConfig>): Verdict | undefined {
  const { totals, standing } = summaryOf(results) ?? {};
  const judged = standing?.verdict?.status === 'neutral' ? undefined : standing?.verdict;
  return judgeThresholds(asNumber(totals?.[0]), config) ?? judged;
}

export const numberSpec: WidgetSpec<NumberConfig> = {
  label: 'Number',
  description: 'One figure, with its trend',
  needs: 'dataset',
  size: { w: 3, h: 3 },
  minSize: { w: 2, h: 2 },
  schema,
  version: 1,
  defaults: ({ measures }) => ({ measure: measures[0], sparkline: true, compare: true }),
  title: (config, columns) => describeMeasure(config.measure, columns),
  queries(config, columns, scope): Record<string, Query> {
    const selection = selectionQuery(config, columns, scope);
    const base = { kind: 'summary' as const, measures: [config.measure], ...selection };
    const { compareWith = 'period' } = config;
    const main = {
      ...base,
      groupBy: [],
      compare:
        config.compare &&
        selection.period !== undefined &&
        (compareWith === 'period' || compareWith),
    };
    const column = dateColumnOf(config, columns);
    if (!config.sparkline || !column) return { main };
    return { main, trend: { ...base, groupBy: [{ column, unit: 'auto' }] } };
  },
  usedColumns: (config) => columnsUsed(config, [config.measure]),
  measures: (config) => [config.measure],
  targeting: () => ({ measures: 1, hasTotal: true }),
  verdict: numberVerdict,
};
