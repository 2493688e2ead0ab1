import * as z from 'zod';
import type { WidgetSpec } from '../contract.ts';
import { breakdownColumn, columnRoles } from '../logic/column-roles.ts';
import { thresholdsSchema } from '../logic/goal.ts';
import { groupedTitle, needsGrouping, oneMeasureSchema, topSchema } from '../logic/grouping.ts';
import { columnsUsed, sourceQuery, sourceSchema } from '../logic/source.ts';
import { summaryTable } from '../logic/summary-table.ts';

const schema = z.object({
  ...sourceSchema.shape,
  ...oneMeasureSchema.shape,
  ...thresholdsSchema.shape,
  groupBy: z.string().optional(),
  top: topSchema.default(10),
});
export type LeaderboardConfig = z.infer<typeof schema>;

export const leaderboardSpec: WidgetSpec<LeaderboardConfig> = {
  label: 'Leaderboard',
  description: 'Who or what is ahead',
  source: 'dataset',
  size: { w: 4, h: 6 },
  minSize: { w: 2, h: 3 },
  schema,
  version: 1,
  defaults(columns, sample) {
    const roles = columnRoles(columns, sample);
    return { measure: roles.measures[0], groupBy: breakdownColumn(roles) };
  },
  unfinished: needsGrouping,
  title: (config, columns) => groupedTitle([config.measure], config.groupBy, columns),
  queries: (config, columns, scope) => ({
    main: {
      kind: 'summary',
      measures: [config.measure],
      groupBy: config.groupBy ? [{ column: config.groupBy, top: config.top }] : [],
      order: { by: 'measure', descending: config.direction === 'higher' },
      ...sourceQuery(config, columns, scope),
    },
  }),
  usedColumns: (config) => columnsUsed(config, [config.measure], [config.groupBy]),
  toTable: (data) => summaryTable(data, [data.config.measure], data.config.groupBy),
};
