import type { Filter } from './filter.ts';
import type { Measure } from './query.ts';

/** Whether parts add up to the whole, which stacking, running totals and pace rely on. */
export function isAdditive(measure: Measure): boolean {
  if (measure.op === 'formula') return measure.addsUp ?? false;
  return measure.op === 'count' || measure.op === 'sum';
}

/**
 * How a measure's targets combine. Those of a `total` add up, over periods and groups. A `level`,
 * such as an average, has the same target in any part. A `single` one, such as a distinct count,
 * has a target only for exactly what it was set for.
 */
export type Nature = 'total' | 'level' | 'single';

export function natureOf(measure: Measure): Nature {
  if (isAdditive(measure)) return 'total';
  if (measure.op === 'formula') return measure.isRate ? 'level' : 'single';
  return measure.op === 'distinct' || measure.op === 'latest' ? 'single' : 'level';
}

/** Selects the rows that any of these measures looks at. Nothing if that is all of them. */
export function measuredRows(measures: readonly Measure[]): Filter | undefined {
  const filters = measures.map(({ filter, inputs = [] }): Filter | undefined => {
    const ofInputs = measuredRows(inputs);
    return filter && ofInputs ? { all: [filter, ofInputs] } : (filter ?? ofInputs);
  });
  if (!filters.every((filter) => filter !== undefined)) return undefined;
  return filters.length > 1 ? { any: filters } : filters[0];
}
