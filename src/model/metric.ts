import * as z from 'zod/mini';
import { TIME_UNITS } from './calendar.ts';
import { numberFormatSchema } from './column.ts';
import { dateRangeSchema, filterSchema } from './filter.ts';
import { measureSchema } from './query.ts';

const per = z.enum(TIME_UNITS);

const targetSchema = z.union([
  z.object({ value: z.number(), per }),
  z.object({
    dataset: z.string(),
    column: z.string(),
    /** Without it, each row is the quota of every period. */
    dateColumn: z.optional(z.string()),
    per,
    /** The columns to match: one of the metric's dataset, and one of the target's. */
    on: z.array(z.tuple([z.string(), z.string()])),
  }),
]);
export type Target = z.infer<typeof targetSchema>;

/** A named question on a dataset. */
const metricSchema = z.object({
  id: z.string(),
  name: z.string(),
  measure: measureSchema,
  filter: z.optional(filterSchema),
  dateColumn: z.optional(z.string()),
  range: z.optional(dateRangeSchema),
  format: z.optional(numberFormatSchema),
  direction: z.optional(z.enum(['higher', 'lower'])),
  target: z.optional(targetSchema),
  /** Where it is recorded, if it is tracked over time. */
  history: z.optional(z.object({ dataset: z.string(), every: per, isGrouped: z.boolean() })),
  /** When what it measures was last changed while it was tracked. */
  redefinedAt: z.optional(z.string()),
});
export type Metric = z.infer<typeof metricSchema>;

/** SQL checks only a metric's outline. One that cannot be read keeps its name, and has no measure. */
export type ListedMetric = Pick<Metric, 'id' | 'name'> & Partial<Metric>;

export function readMetrics(stored: readonly Metric[] = []): ListedMetric[] {
  return stored.map((it) => metricSchema.safeParse(it).data ?? { id: it.id, name: it.name });
}
