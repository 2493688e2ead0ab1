import * as z from 'zod';
import type { WidgetSpec } from '../contract.ts';
import { columnRoles } from '../starter/column-roles.ts';
import { goalSchema } from '../results/goal.ts';
import { oneMeasureSchema } from '../questions/grouping.ts';
import { isAdditive, nameMeasure } from '../questions/measure.ts';
import { columnsUsed, selectionQuery, rowSelectionSchema } from '../questions/row-selection.ts';
import { summaryExport } from '../results/summary-export.ts';

const schema = z.object({
  ...rowSelectionSchema.shape,
  ...oneMeasureSchema.shape,
  ...goalSchema.shape,
});
export type ProgressConfig = z.infer<typeof schema>;

export const progressSpec: WidgetSpec<ProgressConfig> = {
  label: 'Progress',
  description: 'How far to a goal, and whether on pace',
  needs: 'dataset',
  size: { w: 4, h: 3 },
  minSize: { w: 2, h: 3 },
  schema,
  version: 1,
  defaults: (columns, sample) => ({
    measure: columnRoles(columns, sample).measures.find(isAdditive),
    pace: true,
  }),
  title: (config, columns) => `${nameMeasure(config.measure, columns)} goal`,
  queries: (config, columns, scope) => ({
    main: {
      kind: 'summary',
      measures: [config.measure],
      groupBy: [],
      ...selectionQuery(config, columns, scope),
    },
  }),
  usedColumns: (config) => columnsUsed(config, [config.measure]),
  toExport(data) {
    const { header, rows } = summaryExport(data, [data.config.measure]);
    return {
      header: [...header, 'Goal'],
      rows: rows.map((row) => [...row, data.config.goal ?? null]),
    };
  },
};
