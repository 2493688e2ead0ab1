import * as z from 'zod/mini';
import { allOf, type Filter } from '../../model/filter.ts';
import { measuredRows } from '../../model/measure.ts';
import type { Query } from '../../model/query.ts';
import type { WidgetSpec } from '../contract.ts';
import {
  binSchema,
  groupedTitle,
  needsGrouping,
  oneMeasureSchema,
  topSchema,
} from '../questions/grouping.ts';
import { columnsUsed, selectionQuery, rowSelectionSchema } from '../questions/row-selection.ts';
import { figuresSchema, rankBySchema, targetSchema } from '../questions/target.ts';
import { thresholdsSchema } from '../results/goal.ts';
import { withoutTotals } from '../results/groups.ts';

const schema = z.object({
  ...rowSelectionSchema.shape,
  ...oneMeasureSchema.shape,
  ...thresholdsSchema.shape,
  ...targetSchema.shape,
  ...figuresSchema.shape,
  ...rankBySchema.shape,
  groupBy: z.optional(z.string()),
  bin: binSchema,
  top: z._default(topSchema, 10),
});
export type LeaderboardConfig = z.infer<typeof schema>;

export const leaderboardSpec: WidgetSpec<LeaderboardConfig> = {
  label: 'Leaderboard',
  description: 'Who or what is ahead',
  needs: 'dataset',
  groupsByCategory: true,
  size: { w: 4, h: 6 },
  minSize: { w: 2, h: 3 },
  schema,
  version: 1,
  defaults: ({ measures, breakdown }) => ({ measure: measures[0], groupBy: breakdown }),
  unfinished: needsGrouping,
  title: (config, columns) => groupedTitle([config.measure], config, columns),
  queries(config, columns, scope): Record<string, Query> {
    const { measure, groupBy: column, top, bin, direction } = config;
    if (!column) return {};
    const { filter, period } = selectionQuery(config, columns, scope);
    const where = (op: 'blank' | 'not-blank'): Filter => allOf(filter, { column, op });
    return {
      main: {
        kind: 'summary',
        measures: [measure],
        groupBy: [{ column, top, bin }],
        order: { by: 'measure', descending: direction === 'higher' },
        filter: where('not-blank'),
        period,
      },
      // They take no place, but the view says that there are some.
      blanks: {
        kind: 'summary',
        measures: [],
        groupBy: [],
        filter: allOf(where('blank'), measuredRows([measure])),
        period,
      },
    };
  },
  usedColumns: (config) => columnsUsed(config, [config.measure], [config.groupBy]),
  measures: (config) => [config.measure],
  targeting: () => ({ measures: 1, hasTotal: false }),
  drawnPart: ({ results }) => ({ results: withoutTotals(results) }),
};
