import type { WidgetSpec } from '../contract.ts';
import { COUNT } from '../questions/measure.ts';
import { seriesSchema, seriesSpec, type SeriesConfig } from '../questions/series-spec.ts';

export const lineSpec: WidgetSpec<SeriesConfig> = {
  ...seriesSpec,
  label: 'Line',
  description: 'A trend over time',
  schema: seriesSchema,
  defaults: ({ measures, times }) => ({ measures: [measures[0] ?? COUNT], groupBy: times[0] }),
};
