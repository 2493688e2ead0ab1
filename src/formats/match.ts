import { isStored, isTemporal, type ColumnDraft, type ColumnId } from '../model/column.ts';
import type { FormerName } from '../model/dataset.ts';
import { nameKey } from './names.ts';

export interface ColumnPair<F, D> {
  file: F;
  dataset: D;
}

export interface ColumnMatch<F, D> {
  /** The same name but for case and spacing, or one that the dataset's column used to have. */
  same: ColumnPair<F, D>[];
  /** Hints from name, type and place alone. `guessRenames` holds them against the values. */
  renamed: ColumnPair<F, D>[];
  /** Only in the file. */
  added: F[];
  /** Only in the file, since someone deleted them from the dataset. */
  deleted: F[];
  /** Only in the dataset. */
  missing: D[];
  /** Whether the paired columns come in another order. */
  reordered: boolean;
  /** From 0 to 1. */
  resemblance: number;
}

/** From this resemblance up, a file is worth offering as an update. */
export const LOOKS_LIKE_UPDATE = 0.6;
const LIKELY_RENAME = 0.55;

function bigrams(name: string): Set<string> {
  const letters = name
    .normalize('NFD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  return new Set(Array.from({ length: letters.length }, (_, at) => letters.slice(at, at + 2)));
}

/** The share of the shorter name that the other also has, so `Amount` matches `Amount (EUR)`. */
export function nameSimilarity(a: string, b: string): number {
  // "2023" and "2024", or "Q1 sales" and "Q2 sales", are different columns however alike.
  const [digitsA, digitsB] = [a, b].map((name) => name.replace(/\D/g, ''));
  if (digitsA && digitsB && digitsA !== digitsB) return -1;
  const [first, second] = [bigrams(a), bigrams(b)];
  const shared = [...first].filter((pair) => second.has(pair)).length;
  return shared / Math.max(Math.min(first.size, second.size), 1);
}

export function isSameKind({ file, dataset }: ColumnPair<ColumnDraft, ColumnDraft>): boolean {
  return file.type === dataset.type || (isTemporal(file.type) && isTemporal(dataset.type));
}

function renameScore(
  { file, dataset }: ColumnPair<ColumnDraft, ColumnDraft>,
  samePlace: boolean,
  onlyChoice: boolean,
): number {
  const hints = isSameKind({ file, dataset })
    ? 0.25 + Number(samePlace) * 0.35 + Number(onlyChoice) * 0.3
    : 0;
  return nameSimilarity(file.name, dataset.name) * 0.7 + hints;
}

/** Pairs a file's columns with a dataset's. Computed columns take no part. */
export function matchColumns<F extends ColumnDraft, D extends ColumnDraft & { id?: ColumnId }>(
  fileColumns: F[],
  datasetColumns: D[],
  formerNames: FormerName[] = [],
): ColumnMatch<F, D> {
  const stored = datasetColumns.filter(isStored);
  const [added, missing] = [new Set(fileColumns), new Set(stored)];
  const openPairs = (): ColumnPair<F, D>[] =>
    [...added].flatMap((file) => [...missing].map((dataset) => ({ file, dataset })));
  const take = (pairs: ColumnPair<F, D>[]): ColumnPair<F, D>[] =>
    pairs.filter(
      ({ file, dataset }) => missing.has(dataset) && added.delete(file) && missing.delete(dataset),
    );

  const formerId = ({ name }: F): ColumnId | undefined =>
    formerNames.find((former) => nameKey(former.name) === nameKey(name))?.id;

  const same = [
    ...take(openPairs().filter(({ file, dataset }) => file.name === dataset.name)),
    ...take(
      openPairs().filter(({ file, dataset }) => nameKey(file.name) === nameKey(dataset.name)),
    ),
    ...take(
      [...added].flatMap((file) => {
        const id = formerId(file);
        return stored.filter((it) => id && it.id === id).map((dataset) => ({ file, dataset }));
      }),
    ),
  ];
  const deleted = [...added].filter((file) => {
    const id = formerId(file);
    return id && !datasetColumns.some((it) => it.id === id) && added.delete(file);
  });
  const onlyChoice = added.size === 1 && missing.size === 1;
  const guesses = openPairs().map((pair) => {
    const samePlace = fileColumns.indexOf(pair.file) === stored.indexOf(pair.dataset);
    return { pair, score: renameScore(pair, samePlace, onlyChoice) };
  });
  const likely = guesses
    .filter(({ score }) => score >= LIKELY_RENAME)
    .sort((a, b) => b.score - a.score);
  const renamed = take(likely.map(({ pair }) => pair));

  const places = [...same, ...renamed]
    .sort((a, b) => fileColumns.indexOf(a.file) - fileColumns.indexOf(b.file))
    .map(({ dataset }) => stored.indexOf(dataset));
  return {
    same,
    renamed,
    added: [...added],
    deleted,
    missing: [...missing],
    reordered: places.some((place, index) => place < (places[index - 1] ?? 0)),
    resemblance:
      (2 * same.length + 0.6 * renamed.length) /
      Math.max(fileColumns.length - deleted.length + stored.length, 1),
  };
}
