import type { ColumnId } from '../../model/column.ts';
import type { Filter } from '../../model/filter.ts';

/** Whether a filter lets one value of a column through. */
export function admits(filter: Filter, series: { column: ColumnId; value: string }): boolean {
  if ('all' in filter) return filter.all.every((it) => admits(it, series));
  if ('any' in filter)
    return filter.any.length === 0 || filter.any.some((it) => admits(it, series));
  if (filter.column !== series.column) return true;

  const { value } = series;
  const given = 'values' in filter ? filter.values : 'value' in filter ? [filter.value] : [];
  const [own, part] = [value.toLowerCase(), String(given[0]).toLowerCase()];
  const isListed = given.some((it) =>
    filter.isLoose ? String(it).trim().toLowerCase() === own : it === value,
  );
  const verdicts: Partial<Record<typeof filter.op, boolean>> = {
    is: isListed,
    in: isListed,
    'is-not': !isListed,
    'not-in': !isListed,
    contains: own.includes(part),
    'not-contains': !own.includes(part),
    'starts-with': own.startsWith(part),
    'not-blank': true,
  };
  return verdicts[filter.op] ?? false;
}
