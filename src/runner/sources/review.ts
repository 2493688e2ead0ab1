// What keeps a pull's content out until a person has looked at it.
import { quote } from '../../formats/errors.ts';
import { matchColumns } from '../../formats/match.ts';
import { nameKey } from '../../formats/names.ts';
import type { Table } from '../../formats/types.ts';
import { formatCount, formatNumber } from '../../model/format.ts';
import type { Pull } from '../../model/source.ts';

/** A short list may lose most of itself in the ordinary way. */
const FEWEST_LOST_ROWS = 5;

export const EMPTY_ANSWER = 'The source has no rows.';

export function headerOf(table: Table): string[] {
  return table.allColumns.map(({ source }) => source);
}

export function objectionTo(table: Table, pull: Pull): string | undefined {
  if (table.rowCount === 0) return EMPTY_ANSWER;
  const lost = lostColumns(table, pull);
  if (lost.length > 0)
    return `The source’s columns have changed: it no longer has ${lost.slice(0, 5).map(quote).join(', ')}.`;

  const { mode, taken, target, span, rowCount } = pull;
  const before = taken?.rows ?? (target.part_column || span ? 0 : rowCount);
  const removes = mode === 'mirror' || mode === 'replace';
  if (removes && table.rowCount < before / 2 && before - table.rowCount >= FEWEST_LOST_ROWS)
    return `The source has shrunk from ${formatNumber(before)} to ${formatCount(table.rowCount, 'row')}.`;
  return undefined;
}

/** Since the last pull, or else of the dataset's own, unless a merge leaves those as they are. */
function lostColumns(table: Table, { taken, target, mode }: Pull): string[] {
  if (taken?.header) {
    const present = new Set(headerOf(table).map(nameKey));
    return taken.header.filter((name) => !present.has(nameKey(name)));
  }
  if (target.is_empty || mode === 'merge') return [];
  const { same } = matchColumns(table.columns, target.columns);
  return target.columns
    .filter(({ id }) => id !== target.part_column && !same.some(({ dataset }) => dataset.id === id))
    .map(({ name }) => name);
}
