import { checkKey, suggestKey, type ReadableRows } from '../../../formats/keys.ts';
import type { Column } from '../../../model/column.ts';
import type { HeldRows } from './held-rows.ts';

function narrowed(source: ReadableRows, columns: Column[]): ReadableRows {
  const positions = columns.map(({ name }) => source.columns.findIndex((it) => it.name === name));
  return {
    ...source,
    columns,
    rows: (start, end) =>
      source.rows(start, end).map((row) => positions.map((position) => row[position] ?? null)),
  };
}

function holdsIn(source: ReadableRows, names: string[]): boolean {
  const { blanks, duplicates } = checkKey(source, names);
  return names.length > 0 && blanks.count + duplicates.count === 0;
}

/**
 * A key for both a file and a dataset, since in either alone a column may be unique by chance.
 * Failing that it is the dataset's, so that the person sees which lines of the file break it.
 */
export function suggestSharedKey(table: ReadableRows, held: HeldRows, columns: Column[]): Column[] {
  const shared = columns.filter(({ name }) => table.columns.some((it) => it.name === name));
  const named = (names: string[]): Column[] => shared.filter(({ name }) => names.includes(name));
  const [file, dataset] = [narrowed(table, shared), held.asSource(shared)];

  const datasetKey = suggestKey(dataset);
  if (holdsIn(file, datasetKey)) return named(datasetKey);
  const fileKey = suggestKey(file);
  return named(holdsIn(dataset, fileKey) ? fileKey : datasetKey);
}
