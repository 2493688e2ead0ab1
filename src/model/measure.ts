import type { Filter } from './filter.ts';
import type { Measure } from './query.ts';

/** Whether parts add up to the whole, which stacking, running totals and pace rely on. */
export function isAdditive(measure: Measure): boolean {
  if (measure.op === 'formula') return measure.addsUp ?? false;
  return measure.op === 'count' || measure.op === 'sum';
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
