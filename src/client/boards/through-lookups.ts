import type { Column, ColumnId } from '../../model/column.ts';
import { withInputs } from '../../model/formula/references.ts';
import { lookupOf, ownColumnId, reachedColumnId } from '../../model/lookup.ts';

export type ColumnsOf = (dataset: string) => readonly Column[];

/** SQL refuses cycles, but two datasets' streams may be a step apart. */
const LONGEST_CHAIN = 8;

export interface Located {
  dataset: string;
  column: ColumnId;
  /** Set where it is matched with the first as a key, and so may be spelled otherwise. */
  isLoose?: true;
}

/** A column and those of its sources that hold the same, nearest first. */
function originsOf(first: Located, columnsOf: ColumnsOf, room = LONGEST_CHAIN): Located[] {
  if (room === 0) return [];
  const further = columnsOf(first.dataset).flatMap(({ id, lookup }): Located[] => {
    if (!lookup) return [];
    const { dataset } = lookup;
    if (id === first.column) return [{ ...first, dataset, column: lookup.column }];
    const key = lookup.on.find(([own]) => own === first.column)?.[1];
    return key === undefined ? [] : [{ dataset, column: key, isLoose: true }];
  });
  return [first, ...further.flatMap((it) => originsOf(it, columnsOf, room - 1))];
}

/** The id under which a dataset reads a column: its own, or by the shortest chain of lookups. */
function pathTo(
  wanted: Located,
  dataset: string,
  columnsOf: ColumnsOf,
  room = LONGEST_CHAIN,
): ColumnId[] | undefined {
  if (dataset === wanted.dataset) return [wanted.column];
  if (room === 0) return undefined;
  const paths = columnsOf(dataset).flatMap(({ id, lookup }) => {
    const rest = lookup && pathTo(wanted, lookup.dataset, columnsOf, room - 1);
    if (!rest) return [];
    return [rest.length === 1 && rest[0] === lookup.column ? [id] : [id, ...rest]];
  });
  return paths.sort((a, b) => a.length - b.length)[0];
}

/** How a dataset reads the values of another's column, if lookups tie the two together. */
export function reachColumn(
  wanted: Located,
  dataset: string,
  columnsOf: ColumnsOf,
): Omit<Located, 'dataset'> | undefined {
  for (const origin of originsOf(wanted, columnsOf)) {
    const path = pathTo(origin, dataset, columnsOf);
    if (!path) continue;
    const column = path.reduceRight((rest, via) => reachedColumnId(via, rest));
    return origin.isLoose ? { column, isLoose: true } : { column };
  }
  return undefined;
}

/** The lookups that some columns rest on, however indirectly, each with its source. */
export function lookupsBehind(
  dataset: string,
  ids: ColumnId[],
  columnsOf: ColumnsOf,
  room = LONGEST_CHAIN,
): (Located & { source: string })[] {
  const columns = columnsOf(dataset);
  const read = new Set([...ids, ...withInputs(ids.map(ownColumnId), columns)]);
  return [...read].flatMap((id) => {
    const lookup = room > 0 && lookupOf(id, columns);
    if (!lookup) return [];
    const theirs = [lookup.column, ...lookup.on.map(([, key]) => key)];
    return [
      { dataset, column: ownColumnId(id), source: lookup.dataset },
      ...lookupsBehind(lookup.dataset, theirs, columnsOf, room - 1),
    ];
  });
}

/** Describes a column that a dataset reads under an id from `reachColumn`. */
export function reachedColumn(
  dataset: string,
  id: ColumnId,
  columnsOf: ColumnsOf,
): Column | undefined {
  const columns = columnsOf(dataset);
  const lookup = ownColumnId(id) === id ? undefined : lookupOf(id, columns);
  if (!lookup) return columns.find((it) => it.id === id);
  const column = reachedColumn(lookup.dataset, lookup.column, columnsOf);
  return column && { ...column, id };
}
