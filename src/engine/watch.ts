import type { ColumnId } from '../model/column.ts';
import type { Query } from '../model/query.ts';
import { signatureOf, type Answer } from './live-query.ts';
import { fixedConditions, newlyFiltered, plansFor, type RollupPlans } from './rollup/plan.ts';

/** A query that is kept answered, and what its last change of filter says about the next. */
export interface Watch {
  query: Query;
  signature: string;
  /** The columns of the conditions that it last gained. Other values of theirs are likely to follow. */
  explored: ColumnId[];
  /** The signature of the query with no condition on those, to which it is likely to return. */
  origin: string;
  plans?: RollupPlans;
  /** What the last result handed out rested on. */
  sent?: Omit<Answer, 'result'>;
}

export function watchOf(query: Query, before: Watch | undefined): Watch {
  const gained = before ? newlyFiltered(before.query, query) : [];
  const explored = gained.length > 0 ? gained : (before?.explored ?? []);
  return {
    query,
    signature: signatureOf(query),
    explored,
    origin: signatureOf({ ...query, filter: { all: fixedConditions(query, explored) } }),
    plans: query.kind === 'summary' && explored.length > 0 ? plansFor(query, explored) : undefined,
  };
}

/** Once the filter is lifted there are none, since a view of the rows follows changes more cheaply. */
export function plansInUse({ signature, origin, plans }: Watch): RollupPlans | undefined {
  return signature === origin ? undefined : plans;
}
