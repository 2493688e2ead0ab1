import { paced } from '../chart/paced.tsx';
import { Trend } from '../chart/Trend.tsx';
import type { ViewProps } from '../contract.ts';
import type { SeriesConfig } from '../questions/series-spec.ts';

export const View = paced((props: ViewProps<SeriesConfig>) => <Trend {...props} filled={false} />);
