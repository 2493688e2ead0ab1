import * as z from 'zod/mini';
import { BASELINES } from '../../model/query.ts';

/** Shows whenever the widget or its board has a date range. */
export const comparisonSchema = z.object({ compareWith: z.optional(z.enum(BASELINES)) });
export type ComparisonConfig = z.infer<typeof comparisonSchema>;
