import * as z from 'zod/mini';
import { isAdditive } from '../../model/measure.ts';
import type { Measure } from '../../model/query.ts';
import type { Cell } from '../../model/row.ts';
import type { GoalVerdict } from '../../model/standing.ts';
import type { WidgetData, WidgetSpec } from '../contract.ts';
import { asNumber } from '../labels/format-value.ts';
import { goalSchema, isPaced, judgeGoal } from '../results/goal.ts';
import { oneMeasureSchema } from '../questions/grouping.ts';
import { nameMeasure } from '../questions/measure.ts';
import { pacedQueries } from '../questions/pace.ts';
import { columnsUsed, selectionQuery, rowSelectionSchema } from '../questions/row-selection.ts';
import { summaryOf } from '../results/groups.ts';

const schema = z.object({
  ...rowSelectionSchema.shape,
  ...oneMeasureSchema.shape,
  ...goalSchema.shape,
  style: z._default(z.enum(['bar', 'gauge']), 'bar'),
});
export type ProgressConfig = z.infer<typeof schema>;

/** A total of nothing has come no way at all, while an average of nothing is unknown. */
export function progressOf(total: Cell | undefined, measure: Measure): number | null {
  return asNumber(total) ?? (isAdditive(measure) ? 0 : null);
}

export function progressVerdict({
  config,
  results,
  calendar,
}: WidgetData<ProgressConfig>): GoalVerdict | undefined {
  const { totals, standing, period } = summaryOf(results) ?? {};
  const value = progressOf(totals?.[0], config.measure);
  if (value === null) return undefined;
  const pace = isPaced(config, config.measure);
  return standing?.verdict ?? judgeGoal(value, { ...config, pace }, period, calendar);
}

export const progressSpec: WidgetSpec<ProgressConfig> = {
  label: 'Progress',
  description: 'How far to a goal, and whether on pace',
  needs: 'dataset',
  size: { w: 4, h: 3 },
  minSize: { w: 2, h: 3 },
  schema,
  version: 1,
  defaults: ({ measures }) => ({ measure: measures.find(isAdditive), pace: true }),
  title: (config, columns) => `${nameMeasure(config.measure, columns)} goal`,
  queries: (config, columns, scope) =>
    pacedQueries(
      {
        kind: 'summary',
        measures: [config.measure],
        groupBy: [],
        ...selectionQuery(config, columns, scope),
      },
      isPaced(config, config.measure),
    ),
  usedColumns: (config) => columnsUsed(config, [config.measure]),
  measures: (config) => [config.measure],
  targeting: () => ({ measures: 1, buildsUp: true, hasTotal: true }),
  verdict: progressVerdict,
};
