import * as z from 'zod';
import type { WidgetSpec } from '../contract.ts';
import { breakdownColumn, columnRoles } from '../starter/column-roles.ts';
import { thresholdsSchema } from '../results/goal.ts';
import { groupedTitle, needsGrouping, oneMeasureSchema, topSchema } from '../questions/grouping.ts';
import { columnsUsed, selectionQuery, rowSelectionSchema } from '../questions/row-selection.ts';
import { summaryExport } from '../results/summary-export.ts';

const schema = z.object({
  ...rowSelectionSchema.shape,
  ...oneMeasureSchema.shape,
  ...thresholdsSchema.shape,
  groupBy: z.string().optional(),
  top: topSchema.default(10),
});
export type LeaderboardConfig = z.infer<typeof schema>;

export const leaderboardSpec: WidgetSpec<LeaderboardConfig> = {
  label: 'Leaderboard',
  description: 'Who or what is ahead',
  needs: 'dataset',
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
      ...selectionQuery(config, columns, scope),
    },
  }),
  usedColumns: (config) => columnsUsed(config, [config.measure], [config.groupBy]),
  toExport: (data) => summaryExport(data, [data.config.measure], data.config.groupBy),
};
