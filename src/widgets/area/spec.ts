import type { WidgetSpec } from '../contract.ts';
import { lineSpec } from '../line/spec.ts';
import type { SeriesConfig } from '../questions/series-spec.ts';

export const areaSpec: WidgetSpec<SeriesConfig> = {
  ...lineSpec,
  label: 'Area',
  description: 'Volume over time, stacked or running',
  defaults: (roles) => ({ ...lineSpec.defaults(roles), stacked: true }),
};
