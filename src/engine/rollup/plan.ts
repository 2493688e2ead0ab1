import { dequal } from 'dequal';
import type { ColumnId } from '../../model/column.ts';
import { allOf, conditionsOf, conjuncts, type Filter } from '../../model/filter.ts';
import type { Measure, Query, SummaryQuery } from '../../model/query.ts';

/** What a rollup holds. It can answer any further conditions on its columns. */
export interface RollupPlan {
  /** The conditions that are applied before the rows are gathered. */
  fixed: Filter[];
  /** Rows that are alike in all of these make one cell. */
  columns: ColumnId[];
  summed: ColumnId[];
}

/** The two rollups that could answer a summary whose filter is being changed. */
export interface RollupPlans {
  /** Of the rows that meet the filter as it stands. Summaries share it, and so the passes over those. */
  present?: RollupPlan;
  /** By the columns being explored too, so that their other values need no rows at all. */
  next: RollupPlan;
}

type Needs = Omit<RollupPlan, 'fixed'>;

function conditionsIn({ filter }: Query): Filter[] {
  return conjuncts(allOf(filter));
}

function union(...lists: ColumnId[][]): ColumnId[] {
  return [...new Set(lists.flat())].sort();
}

function columnsOf(...filters: (Filter | undefined)[]): ColumnId[] {
  return conditionsOf(allOf(...filters)).map(({ column }) => column);
}

/** The columns of the conditions that a query has gained. */
export function newlyFiltered(before: Query, after: Query): ColumnId[] {
  const had = conditionsIn(before);
  return columnsOf(...conditionsIn(after).filter((it) => !had.some((old) => dequal(it, old))));
}

/** A query's conditions, without those that are only on explored columns. */
export function fixedConditions(query: Query, explored: ColumnId[]): Filter[] {
  return conditionsIn(query).filter((it) => !columnsOf(it).every((id) => explored.includes(id)));
}

/** Undefined if some measure needs the rows themselves, as a median does. */
function needsOf(measures: Measure[]): Needs | undefined {
  const needs: Needs = { columns: [], summed: [] };
  for (const measure of measures) {
    const own = calculationNeeds(measure);
    if (!own) return undefined;
    needs.columns.push(...own.columns, ...columnsOf(measure.filter));
    needs.summed.push(...own.summed);
  }
  return needs;
}

function calculationNeeds(measure: Measure): Needs | undefined {
  switch (measure.op) {
    case 'count':
      return { columns: [], summed: [] };
    case 'distinct':
      return { columns: [measure.column], summed: [] };
    case 'share':
      return { columns: columnsOf(measure.where), summed: [] };
    case 'sum':
    case 'mean':
      return { columns: [], summed: [measure.column] };
    case 'ratio':
      return { columns: [], summed: [measure.column, measure.per] };
    case 'formula':
      return needsOf(measure.inputs ?? []);
    default:
      return undefined;
  }
}

export function plansFor(query: SummaryQuery, explored: ColumnId[]): RollupPlans | undefined {
  const needs = needsOf(query.measures);
  if (!needs) return undefined;
  const { groupBy, inner, period, compare } = query;
  const divided = [...groupBy, inner, period].flatMap((it) => it?.column ?? []);
  const dates: Filter[] = period && !compare ? [{ op: 'within', ...period }] : [];
  const planBy = (varying: ColumnId[]): RollupPlan => ({
    fixed: [...dates, ...fixedConditions(query, varying)],
    columns: union(varying, divided, needs.columns),
    summed: union(needs.summed),
  });
  // A comparison reads two periods, which may be few of the rows.
  return { present: period && compare ? undefined : planBy([]), next: planBy(explored) };
}

/** The query as a rollup is asked it, whose rows have met the fixed conditions already. */
export function withoutFixed(query: SummaryQuery, { fixed }: RollupPlan): SummaryQuery {
  const all = conditionsIn(query).filter((it) => !fixed.some((other) => dequal(it, other)));
  return { ...query, filter: { all } };
}

/** One plan that covers both, if they are of the same rows. */
export function joined(a: RollupPlan, b: RollupPlan): RollupPlan | undefined {
  if (!dequal(a.fixed, b.fixed)) return undefined;
  return {
    fixed: a.fixed,
    columns: union(a.columns, b.columns),
    summed: union(a.summed, b.summed),
  };
}

/** Whether a rollup made for one plan can serve another. */
export function covers(made: RollupPlan, wanted: RollupPlan): boolean {
  return (
    wanted.columns.every((id) => made.columns.includes(id)) &&
    wanted.summed.every((id) => made.summed.includes(id)) &&
    dequal(made.fixed, wanted.fixed)
  );
}
