import * as z from 'zod/mini';
import { LOOKS_LIKE_UPDATE, matchColumns } from '../../formats/match.ts';
import type { KeySuggestion } from '../../formats/keys.ts';
import { nameKey } from '../../formats/names.ts';
import { readOptionsSchema, withColumn, type ReadOptions } from '../../formats/options.ts';
import type { Rename } from '../../formats/renames.ts';
import type { TableColumn } from '../../formats/types.ts';
import { isStored, type Column, type ColumnId } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { IMPORT_MODES, type Import, type ImportMode } from '../../model/import.ts';
import { severalSchema, type Several } from './reshape/several.ts';

/** On a dataset's own page or board, this much resemblance is enough. */
const LOOKS_RELATED = 0.25;

/**
 * Everything that the person decides in the preview. A file's column goes into the dataset's
 * column of the same name, so matching two columns is renaming one in `options`.
 */
export interface Choices {
  options: ReadOptions;
  several: Several;
  /** For a new dataset. */
  name: string;
  /** For a new dataset that is to be made of parts: its column's name, which the file may lack. */
  partColumn?: string;
  /** The part that the file is for, unless its rows say. */
  part?: string;
  /** The dataset to update, if any. The rest applies only then. */
  datasetId?: string;
  mode: ImportMode;
  key: ColumnId[];
  /** Columns that may be the key, but would overwrite rows if they are not. */
  possibleKey: ColumnId[];
  /** Confines a mirror or replace to the file's dates in this column. */
  span?: ColumnId;
  /** The dataset's columns that the file lacks and that are to go. */
  removed: ColumnId[];
  /** The file's columns that were matched by a guess. */
  guessed: string[];
  /** Matches that the person has yet to accept or turn down. Until then the file's column is new. */
  possibleRenames: { source: string; column: ColumnId }[];
  /** The file's columns that were left out because someone had deleted them from the dataset. */
  deleted: string[];
  blanksMisfits: boolean;
}

export function freshChoices(name: string): Choices {
  return {
    options: {},
    several: {},
    name,
    mode: 'append',
    key: [],
    possibleKey: [],
    removed: [],
    guessed: [],
    possibleRenames: [],
    deleted: [],
    blanksMisfits: false,
  };
}

const settingsSchema = z.object({
  options: readOptionsSchema,
  several: z.optional(severalSchema),
  /** Where each of the file's columns went; by id, which survives a rename. */
  matches: z.array(z.object({ source: z.string(), column: z.string() })),
  /** Absent for a first file, which had no choice. */
  mode: z.optional(z.enum(IMPORT_MODES)),
  span: z.optional(z.string()),
});
/** What `imports.settings` remembers for the next file. */
export type Settings = z.infer<typeof settingsSchema>;

/** Those of a part's own last file come first, since each contributor may write theirs differently. */
export function lastSettings(
  imports: Iterable<Import>,
  datasetId: string,
  part?: string,
): Settings | undefined {
  const isOwn = ({ parts }: Import): number => Number(part !== undefined && parts?.[0] === part);
  return [...imports]
    .filter(({ dataset_id, status }) => dataset_id === datasetId && status === 'committed')
    .sort(
      (a, b) => isOwn(b) - isOwn(a) || Date.parse(b.ended_at ?? '') - Date.parse(a.ended_at ?? ''),
    )
    .map(({ settings }) => settingsSchema.safeParse(settings).data)
    .find((settings) => settings !== undefined);
}

export function storedColumns({ columns }: Pick<Dataset, 'columns'>): Column[] {
  return columns.filter(isStored);
}

/** The stored columns that a file is expected to have. An import gives rows their part itself. */
export function rowColumns(dataset: Dataset): Column[] {
  return storedColumns(dataset).filter(({ id }) => id !== dataset.part_column);
}

export function columnNamed(dataset: Dataset, name: string): Column | undefined {
  return storedColumns(dataset).find((column) => column.name === name);
}

/** An id for each of the file's columns; a made-up one where the dataset has no such column yet. */
export function draftIds(file: TableColumn[], dataset: Dataset): ColumnId[] {
  return file.map(({ name }, position) => columnNamed(dataset, name)?.id ?? `new${position}`);
}

/** `Q3_sales-report.csv` gives `Q3 sales report`. */
export function datasetNameFor(fileName: string, sheet?: string): string {
  const stem = fileName.replace(/\.\w{1,6}$/, '');
  const name = stem.replaceAll(/_+|(?<=\p{L})-|-(?=\p{L})/gu, ' ').trim() || 'Data';
  const whole = name.charAt(0).toUpperCase() + name.slice(1);
  return (sheet === undefined ? whole : `${whole.slice(0, 80)}: ${sheet}`).slice(0, 120);
}

/** The file's columns under the present names of those that they went into last time. */
function asLastTime(file: TableColumn[], dataset: Dataset, settings?: Settings): TableColumn[] {
  return file.map((column) => {
    const id = settings?.matches.find(({ source }) => source === column.source)?.column;
    const name = storedColumns(dataset).find((it) => it.id === id)?.name;
    return name === undefined ? column : { ...column, name };
  });
}

/** The dataset that a file most likely updates. `nearby` are those on the page where it was dropped. */
export function likeliestDataset(
  file: TableColumn[],
  datasets: Dataset[],
  imports: Import[],
  nearby: string[],
): Dataset | undefined {
  const scored = datasets.flatMap((dataset) => {
    const settings = lastSettings(imports, dataset.id);
    const omitted = settings?.options.columns?.filter(({ omit }) => omit) ?? [];
    const wanted = file.filter(({ source }) => !omitted.some((it) => it.source === source));
    const named = asLastTime(wanted, dataset, settings);
    const { resemblance, same } = matchColumns(
      named,
      dataset.columns.filter(
        ({ id, name }) => id !== dataset.part_column || named.some((it) => it.name === name),
      ),
      dataset.former_names,
    );
    const isNearby = nearby.includes(dataset.id);
    // Guessed renames alone would make any two files of one shape alike.
    const isAlike =
      same.length > 0 && resemblance >= (isNearby ? LOOKS_RELATED : LOOKS_LIKE_UPDATE);
    const isLikely = isAlike || (isNearby && rowColumns(dataset).length === 0);
    return isLikely ? [{ dataset, score: resemblance + (isNearby ? 0.5 : 0) }] : [];
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.dataset;
}

/** How to update a dataset. A key that is not evident is never used unasked. */
export function likeliestUpdate(
  dataset: Dataset,
  { names, overlaps, isEvident }: KeySuggestion,
  settings?: Settings,
): Pick<Choices, 'mode' | 'key' | 'possibleKey' | 'span'> {
  const ids = names.flatMap((name) => columnNamed(dataset, name)?.id ?? []);
  const usual = ids.length === 0 ? 'replace' : isEvident || overlaps ? 'merge' : 'append';
  return {
    mode: settings?.mode ?? usual,
    span: settings?.span,
    key: isEvident ? keyWithoutPart(ids, dataset) : [],
    possibleKey: overlaps ? ids : [],
  };
}

/** Pairs the columns: as last time, then by name, then by the names that the dataset's used to have. */
export function matchToDataset(
  options: ReadOptions,
  file: TableColumn[],
  dataset: Dataset,
  settings?: Settings,
): Pick<Choices, 'options' | 'deleted'> {
  // An export of the dataset has its computed columns too.
  const isComputed = ({ name }: TableColumn): boolean =>
    dataset.columns.some((it) => !isStored(it) && it.name === name);
  const wanted = file.filter((column) => !isComputed(column));
  const { same, deleted } = matchColumns(
    asLastTime(wanted, dataset, settings),
    dataset.columns,
    dataset.former_names,
  );
  const changes = [
    ...[...file.filter(isComputed), ...deleted].map(({ source }) => ({ source, omit: true })),
    ...same.map((pair) => ({
      source: pair.file.source,
      name: pair.dataset.name,
      // A conversion that was agreed to last time stands, while the column still has that type.
      ...(pair.file.type !== pair.dataset.type && { type: undefined }),
    })),
  ];
  return {
    options: changes.reduce(withColumn, options),
    deleted: deleted.map(({ source }) => source),
  };
}

/** Makes the renames that are sure, and keeps the others to ask about. */
export function withRenames(
  options: ReadOptions,
  file: TableColumn[],
  dataset: Dataset,
  renames: Rename[],
): Pick<Choices, 'options' | 'guessed' | 'possibleRenames'> {
  const pairs = renames.flatMap((rename) => {
    const source = file.find(({ name }) => name === rename.file)?.source;
    const target = columnNamed(dataset, rename.dataset);
    return source !== undefined && target ? { source, target, isSure: rename.isSure } : [];
  });
  const sure = pairs.filter(({ isSure }) => isSure);
  return {
    options: sure.reduce((chosen, pair) => withTarget(chosen, file, dataset, pair), options),
    guessed: sure.map(({ source }) => source),
    possibleRenames: pairs
      .filter(({ isSure }) => !isSure)
      .map(({ source, target }) => ({ source, column: target.id })),
  };
}

/** The possible renames that no other choice has settled. */
export function openRenames(
  { possibleRenames, removed }: Choices,
  file: TableColumn[],
  dataset: Dataset,
): { source: string; target: Column }[] {
  return possibleRenames.flatMap(({ source, column }) => {
    const isNew = file.some((it) => it.source === source && !columnNamed(dataset, it.name));
    const target = missingColumns(dataset, file).find(({ id }) => id === column);
    return isNew && target && !removed.includes(column) ? { source, target } : [];
  });
}

/** The options for next time. A deleted column may have been made again by then. */
export function lastingOptions({ options, deleted }: Choices): ReadOptions {
  return deleted.map((source) => ({ source, omit: undefined })).reduce(withColumn, options);
}

/** Sends a file's column into one of the dataset's, or into a new one. */
export function withTarget(
  options: ReadOptions,
  file: TableColumn[],
  dataset: Dataset,
  { source, target }: { source: string; target: Column | undefined },
): ReadOptions {
  const asNew = (name: string): string =>
    dataset.columns.some((it) => nameKey(it.name) === nameKey(name)) ? `${name} (new)` : name;
  const rival = file.find((it) => it.name === target?.name && it.source !== source);
  const freed = rival && withColumn(options, { source: rival.source, name: asNew(rival.source) });
  return withColumn(freed ?? options, {
    source,
    name: target?.name ?? asNew(source),
    type: undefined,
    omit: false,
  });
}

export function missingColumns(dataset: Dataset, file: TableColumn[]): Column[] {
  return rowColumns(dataset).filter(({ name }) => !file.some((it) => it.name === name));
}

export function keyWithPart(ids: ColumnId[], dataset: Dataset): Column[] {
  const isInKey = (id: ColumnId): boolean => ids.includes(id) || id === dataset.part_column;
  return ids.length === 0 ? [] : storedColumns(dataset).filter(({ id }) => isInKey(id));
}

/** What a person would choose, given that the part joins it. A part with one row needs no more. */
export function keyWithoutPart(ids: ColumnId[], { part_column }: Dataset): ColumnId[] {
  return ids.length > 1 ? ids.filter((id) => id !== part_column) : ids;
}

/** Appending and replacing need no key, so they leave the dataset's as it is. */
export function keyOf({ mode, key }: Choices, dataset: Dataset): Column[] {
  return keyWithPart(mode === 'merge' || mode === 'mirror' ? key : dataset.key_columns, dataset);
}

export function isPresentKey(key: Column[], { key_columns }: Dataset): boolean {
  return key.length === key_columns.length && key.every(({ id }) => key_columns.includes(id));
}
