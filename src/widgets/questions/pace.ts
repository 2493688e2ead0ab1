import type { Query, SummaryQuery } from '../../model/query.ts';

/**
 * A pace judges what has been earned, so its `main` leaves out the rows dated in the future.
 * `whole` totals the range with them, so that the view can say what they come to.
 */
export function pacedQueries(main: SummaryQuery, isPaced: boolean): Record<string, Query> {
  if (!isPaced || !main.period) return { main };
  return {
    main: { ...main, soFar: true },
    whole: {
      ...main,
      measures: main.measures.slice(0, 1),
      groupBy: [],
      order: undefined,
      compare: undefined,
    },
  };
}
