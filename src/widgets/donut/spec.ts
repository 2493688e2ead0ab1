import * as z from 'zod/mini';
import { isAdditive } from '../../model/measure.ts';
import type { WidgetSpec } from '../contract.ts';
import {
  groupedTitle,
  groupQuery,
  groupSchema,
  MAX_COLOURED,
  needsGrouping,
  oneMeasureSchema,
  paletteQuery,
  topSchema,
} from '../questions/grouping.ts';
import { columnsUsed, selectionQuery, rowSelectionSchema } from '../questions/row-selection.ts';

const schema = z.object({
  ...rowSelectionSchema.shape,
  ...oneMeasureSchema.shape,
  ...groupSchema.shape,
  top: z._default(topSchema, 6),
});
export type DonutConfig = z.infer<typeof schema>;

export const donutSpec: WidgetSpec<DonutConfig> = {
  label: 'Donut',
  description: 'Parts of a whole',
  needs: 'dataset',
  groupsByCategory: true,
  size: { w: 4, h: 6 },
  minSize: { w: 3, h: 4 },
  schema,
  version: 1,
  defaults: ({ measures, breakdown }) => ({
    measure: measures.find(isAdditive),
    groupBy: breakdown,
  }),
  unfinished: needsGrouping,
  title: (config, columns) => groupedTitle([config.measure], config, columns),
  queries(config, columns, scope) {
    const { groupBy, order } = groupQuery({ ...config, order: 'largest' }, columns);
    const top = Math.min(config.top, MAX_COLOURED);
    return {
      main: {
        kind: 'summary',
        measures: [config.measure],
        // Unlike an axis, a ring has no room for every day either.
        groupBy: groupBy.map((grouping) => ({ ...grouping, top, other: true })),
        order,
        ...selectionQuery(config, columns, scope),
      },
      ...paletteQuery(config.groupBy, columns),
    };
  },
  usedColumns: (config) => columnsUsed(config, [config.measure], [config.groupBy]),
  measures: (config) => [config.measure],
};
