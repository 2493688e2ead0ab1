import * as z from 'zod/mini';
import type { Query } from '../../model/query.ts';
import type { WidgetSpec } from '../contract.ts';
import { groupedTitle, oneMeasureSchema } from '../questions/grouping.ts';
import { COUNT } from '../questions/measure.ts';
import { columnsUsed, rowSelectionSchema, selectionQuery } from '../questions/row-selection.ts';
import { summaryOf, withoutTotals } from '../results/groups.ts';

const MAX_STAGES = 20;

const schema = z.object({
  ...rowSelectionSchema.shape,
  ...oneMeasureSchema.shape,
  groupBy: z.optional(z.string()),
  /** Each row is at its present stage, and so has passed the earlier ones too. */
  passed: z._default(z.boolean(), false),
  /** Values that are ways out rather than stages. Unless given, those that read like "Lost". */
  exits: z.optional(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()]))),
});
export type FunnelConfig = z.infer<typeof schema>;

export const funnelSpec: WidgetSpec<FunnelConfig> = {
  label: 'Funnel',
  description: 'Stages, and how many get through',
  needs: 'dataset',
  groupsByCategory: true,
  size: { w: 5, h: 6 },
  minSize: { w: 3, h: 4 },
  schema,
  version: 1,
  defaults: ({ stage, breakdown }) => ({ groupBy: stage ?? breakdown }),
  unfinished: ({ groupBy }) => (groupBy ? undefined : 'Choose the column of stages.'),
  title: ({ measure, groupBy }, columns) => groupedTitle([measure], { groupBy }, columns),
  queries(config, columns, scope): Record<string, Query> {
    const { measure, groupBy: column } = config;
    if (!column) return {};
    return {
      main: {
        kind: 'summary',
        measures: [measure],
        groupBy: [{ column, top: MAX_STAGES }],
        order: { by: 'measure', descending: true },
        ...selectionQuery(config, columns, scope),
      },
      everyStage: { kind: 'summary', measures: [COUNT], groupBy: [{ column, top: MAX_STAGES }] },
    };
  },
  usedColumns: (config) => columnsUsed(config, [config.measure], [config.groupBy]),
  measures: (config) => [config.measure],
  drawnPart({ config, results }) {
    const { marks, stages } = summaryOf(results)!;
    const shown = [...marks.map(({ key }) => key), ...(stages?.keys ?? [])];
    const exits = config.exits?.filter((value) => shown.includes(value));
    return { config: { ...config, exits }, results: withoutTotals(results) };
  },
};
