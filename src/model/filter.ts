import * as z from 'zod/mini';
import { TIME_UNITS } from './calendar.ts';
import type { ColumnId } from './column.ts';
import { CYCLES, type Cycle } from './cycle.ts';
import type { Cell } from './row.ts';

const unit = z.enum(TIME_UNITS);
const fiscalUnit = z.enum(['quarter', 'year']);
const count = z.int().check(z.gte(1), z.lte(10_000));
const cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);

export const dateRangeSchema = z.discriminatedUnion('kind', [
  /** The whole unit that holds now: today, this month. */
  z.object({ kind: z.literal('this'), unit }),
  /** The whole unit before that: yesterday, last month. */
  z.object({ kind: z.literal('previous'), unit }),
  /** The current unit and the `count - 1` before it. */
  z.object({ kind: z.literal('last'), count, unit }),
  /** The current unit and the `count - 1` after it. */
  z.object({ kind: z.literal('next'), count, unit }),
  /** Like `this` and `previous`, in the workspace's fiscal year. */
  z.object({ kind: z.literal('this-fiscal'), unit: fiscalUnit }),
  z.object({ kind: z.literal('previous-fiscal'), unit: fiscalUnit }),
  /** Calendar days, both included. */
  z.object({ kind: z.literal('between'), from: z.iso.date(), to: z.iso.date() }),
  /** The unit that starts at this cell: the rows behind one mark of a chart. */
  z.object({ kind: z.literal('bucket'), start: z.string(), unit }),
]);
export type DateRange = z.infer<typeof dateRangeSchema>;

export const COMPARISONS = [
  'is',
  'is-not',
  'contains',
  'not-contains',
  'starts-with',
  'gt',
  'gte',
  'lt',
  'lte',
] as const;
export type Comparison = (typeof COMPARISONS)[number];

/**
 * A blank cell meets only `blank`, `is-not`, `not-contains`, and the list tests where null is
 * (or is not) listed. `contains` and `starts-with` ignore case; the others do not.
 * `isLoose` is never stored. It makes texts equal as they are between datasets: see `matchKey`.
 */
export type Condition = { column: ColumnId; isLoose?: true } & (
  | { op: Comparison; value: Cell }
  | { op: 'in' | 'not-in'; values: Cell[] }
  | { op: 'blank' | 'not-blank' }
  | { op: 'within'; range: DateRange }
  | { op: 'falls-on'; cycle: Cycle; places: number[] }
);

/** An empty `all` or `any` lets every row through. */
export type Filter = Condition | { all: Filter[] } | { any: Filter[] };

const column = z.string();

const conditionSchema: z.ZodMiniType<Condition> = z.union([
  z.object({ column, op: z.enum(COMPARISONS), value: cell }),
  z.object({ column, op: z.enum(['in', 'not-in']), values: z.array(cell) }),
  z.object({ column, op: z.enum(['blank', 'not-blank']) }),
  z.object({ column, op: z.literal('within'), range: dateRangeSchema }),
  z.object({ column, op: z.literal('falls-on'), cycle: z.enum(CYCLES), places: z.array(z.int()) }),
]);

const nestedSchema: z.ZodMiniType<Filter> = z.lazy(() =>
  z.union([
    conditionSchema,
    z.object({ all: z.array(nestedSchema) }),
    z.object({ any: z.array(nestedSchema) }),
  ]),
);

/**
 * Keeps everything that walks a filter well within the stack. The database takes new filters only
 * 20 deep, but 0.1.0 stored any.
 */
const MAX_DEPTH = 100;

function nestsWithin(depth: number, filter: unknown): boolean {
  if (typeof filter !== 'object' || filter === null) return true;
  const { all, any } = filter as Record<string, unknown>;
  return [all, any]
    .filter((members) => Array.isArray(members))
    .every((members) => depth > 0 && members.every((member) => nestsWithin(depth - 1, member)));
}

export const filterSchema: z.ZodMiniType<Filter> = z.pipe(
  z.custom(
    (filter) => nestsWithin(MAX_DEPTH, filter),
    `A filter can be ${MAX_DEPTH} deep at most.`,
  ),
  nestedSchema,
);

export function allOf(...filters: (Filter | undefined)[]): Filter {
  return { all: filters.filter((filter) => filter !== undefined) };
}

/** The parts of a filter that must all hold, each of which makes sense without the others. */
export function conjuncts(filter: Filter): Filter[] {
  return 'all' in filter ? filter.all.flatMap(conjuncts) : [filter];
}

export function conditionsOf(filter: Filter): Condition[] {
  if ('all' in filter) return filter.all.flatMap(conditionsOf);
  if ('any' in filter) return filter.any.flatMap(conditionsOf);
  return [filter];
}

/** The filter with other conditions, or nothing if one of its own has no other. */
export function mapConditions(
  filter: Filter,
  map: (condition: Condition) => Condition | undefined,
): Filter | undefined {
  if ('column' in filter) return map(filter);
  const members = ('all' in filter ? filter.all : filter.any).map((it) => mapConditions(it, map));
  if (!members.every((member) => member !== undefined)) return undefined;
  return 'all' in filter ? { all: members } : { any: members };
}
