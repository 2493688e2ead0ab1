import * as z from 'zod/mini';
import type { Query } from '../../model/query.ts';
import type { WidgetSpec } from '../contract.ts';
import { asTitle, columnName } from '../labels/columns.ts';
import { paletteQuery } from '../questions/grouping.ts';
import { columnsUsed, rowSelectionSchema, widgetFilter } from '../questions/row-selection.ts';

const column = z.optional(z.string());
const schema = z.extend(rowSelectionSchema, { x: column, y: column, splitBy: column });
export type ScatterConfig = z.infer<typeof schema>;

export const scatterSpec: WidgetSpec<ScatterConfig> = {
  label: 'Scatter',
  description: 'How two numbers relate',
  needs: 'dataset',
  size: { w: 6, h: 6 },
  minSize: { w: 3, h: 4 },
  schema,
  version: 1,
  defaults: ({ measures, times }) => ({
    y: measures[0]?.column,
    x: measures[1]?.column ?? times[0],
  }),
  unfinished: ({ x, y }) => (x && y ? undefined : 'Choose a column for each axis.'),
  title: ({ x, y }, columns) =>
    x && y ? `${asTitle(columnName(columns, y))} against ${columnName(columns, x)}` : 'Scatter',
  queries(config, columns, scope): Record<string, Query> {
    const { x, y, splitBy } = config;
    if (!x || !y) return {};
    return {
      main: { kind: 'points', x, y, series: splitBy, filter: widgetFilter(config, columns, scope) },
      ...paletteQuery(splitBy, columns),
    };
  },
  usedColumns: (config) => columnsUsed(config, [], [config.x, config.y, config.splitBy]),
};
