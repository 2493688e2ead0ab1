import * as z from 'zod/mini';
import type { WidgetSpec } from '../contract.ts';
import { rankSchema } from '../questions/grouping.ts';
import { COUNT } from '../questions/measure.ts';
import { seriesSchema, seriesSpec } from '../questions/series-spec.ts';
import { rankBySchema } from '../questions/target.ts';

const schema = z.extend(seriesSchema, {
  ...rankSchema.shape,
  ...rankBySchema.shape,
  horizontal: z._default(z.boolean(), false),
});
export type BarConfig = z.infer<typeof schema>;

export const barSpec: WidgetSpec<BarConfig> = {
  ...seriesSpec,
  label: 'Bar',
  description: 'Groups side by side',
  schema,
  defaults: ({ measures, breakdown, times }) => ({
    measures: [measures[0] ?? COUNT],
    groupBy: breakdown ?? times[0],
    top: 10,
  }),
};
