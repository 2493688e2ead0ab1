import type { Column, ColumnId, Lookup } from '../../model/column.ts';
import { lookupOf, reachedColumnId } from '../../model/lookup.ts';

/** A target's dataset. */
export interface QuotaSheet {
  id: string;
  name: string;
  columns: readonly Column[];
}

/**
 * The sheet's column that means the same as one of ours: one that it is matched by, or one that both
 * look up by those. The same name is not enough, since a deal's region need not be its rep's.
 */
export function counterpartIn(
  sheet: QuotaSheet,
  matches: Lookup['on'],
  id: ColumnId,
  columns: readonly Column[],
): ColumnId | undefined {
  const matched = matches.find(([own]) => own === id)?.[1];
  const lookup = lookupOf(id, columns);
  if (matched !== undefined || !lookup) return matched;

  const on = lookup.on.map(([own, theirs]) => [
    counterpartIn(sheet, matches, own, columns),
    theirs,
  ]);
  if (lookup.dataset === sheet.id && on.every(([ours, theirs]) => ours === theirs))
    return lookup.column;
  const pairs = (keys: unknown[][]): string => keys.map(String).sort().join(' ');
  const via = sheet.columns.find(
    ({ lookup: it }) => it?.dataset === lookup.dataset && pairs(it.on) === pairs(on),
  );
  return via && reachedColumnId(via.id, lookup.column);
}
