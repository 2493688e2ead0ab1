// What keeps a pull's content out until a person has looked at it.
import { dequal } from 'dequal';
import { quote } from '../../formats/errors.ts';
import { matchColumns } from '../../formats/match.ts';
import { nameKey } from '../../formats/names.ts';
import { takenOf } from '../../formats/taken.ts';
import type { Table } from '../../formats/types.ts';
import { formatCount, formatNumber } from '../../model/format.ts';
import type { Pull } from '../../model/source.ts';

/** A short list may lose most of itself in the ordinary way. */
const FEWEST_LOST_ROWS = 5;

export const EMPTY_ANSWER = 'The source has no rows.';

export function objectionTo(table: Table, pull: Pull): string | undefined {
  if (table.rowCount === 0) return EMPTY_ANSWER;
  const lost = lostColumns(table, pull);
  if (lost.length > 0)
    return `The source’s columns have changed: it no longer has ${lost.slice(0, 5).map(quote).join(', ')}.`;

  const { mode, taken, target, span, rowCount } = pull;
  // They are found by their words alone, and a row with other amounts may be a real one.
  if (taken?.chosen && !dequal(taken.chosen, takenOf(table, '').chosen))
    return 'A row that was left out or put back by hand is no longer the same.';

  const before = taken?.rows ?? (target.part_column || span ? 0 : rowCount);
  const removes = mode === 'mirror' || mode === 'replace';
  if (removes && table.rowCount < before / 2 && before - table.rowCount >= FEWEST_LOST_ROWS)
    return `The source has shrunk from ${formatNumber(before)} to ${formatCount(table.rowCount, 'row')}.`;
  return undefined;
}

/** Since the last pull, or else of the dataset's own, unless a merge leaves those as they are. */
function lostColumns(table: Table, { taken, target, mode }: Pull): string[] {
  if (taken?.header) {
    const present = new Set(table.allColumns.map(({ source }) => nameKey(source)));
    return taken.header.filter((name) => !present.has(nameKey(name)));
  }
  if (target.is_empty || mode === 'merge') return [];
  const { same } = matchColumns(table.columns, target.columns);
  return target.columns
    .filter(({ id }) => id !== target.part_column && !same.some(({ dataset }) => dataset.id === id))
    .map(({ name }) => name);
}
