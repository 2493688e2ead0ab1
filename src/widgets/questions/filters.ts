import type { Condition, Filter } from '../../model/filter.ts';

function isFinished(condition: Condition): boolean {
  if ('value' in condition) return condition.value !== null && condition.value !== '';
  return !('values' in condition) || condition.values.length > 0;
}

/** Drops conditions that still lack a value, and the groups that this leaves empty. */
export function finishedPart(filter: Filter): Filter | undefined {
  if ('column' in filter) return isFinished(filter) ? filter : undefined;
  const members = ('all' in filter ? filter.all : filter.any).flatMap(
    (it) => finishedPart(it) ?? [],
  );
  if (members.length === 0) return undefined;
  return 'all' in filter ? { all: members } : { any: members };
}
