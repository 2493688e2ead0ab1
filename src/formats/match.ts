import { isTemporal, type ColumnDraft } from '../model/column.ts';
import { nameKey } from './names.ts';

export interface ColumnPair<F, D> {
  file: F;
  dataset: D;
}

export interface ColumnMatch<F, D> {
  /** The same name, but for case and spacing. */
  same: ColumnPair<F, D>[];
  /** Guesses from name, type and place, for the user to confirm. */
  renamed: ColumnPair<F, D>[];
  /** Only in the file. */
  added: F[];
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
function nameSimilarity(a: string, b: string): number {
  // "2023" and "2024", or "Q1 sales" and "Q2 sales", are different columns however alike.
  const [digitsA, digitsB] = [a, b].map((name) => name.replace(/\D/g, ''));
  if (digitsA && digitsB && digitsA !== digitsB) return -1;
  const [first, second] = [bigrams(a), bigrams(b)];
  const shared = [...first].filter((pair) => second.has(pair)).length;
  return shared / Math.max(Math.min(first.size, second.size), 1);
}

function renameScore(
  { file, dataset }: ColumnPair<ColumnDraft, ColumnDraft>,
  samePlace: boolean,
  onlyChoice: boolean,
): number {
  const sameType =
    file.type === dataset.type || (isTemporal(file.type) && isTemporal(dataset.type));
  const hints = sameType ? 0.25 + Number(samePlace) * 0.35 + Number(onlyChoice) * 0.3 : 0;
  return nameSimilarity(file.name, dataset.name) * 0.7 + hints;
}

/** Pairs a file's columns with a dataset's. Computed columns take no part. */
export function matchColumns<F extends ColumnDraft, D extends ColumnDraft>(
  fileColumns: F[],
  datasetColumns: D[],
): ColumnMatch<F, D> {
  const stored = datasetColumns.filter(({ formula }) => formula === undefined);
  const [added, missing] = [new Set(fileColumns), new Set(stored)];
  const openPairs = (): ColumnPair<F, D>[] =>
    [...added].flatMap((file) => [...missing].map((dataset) => ({ file, dataset })));
  const take = (pairs: ColumnPair<F, D>[]): ColumnPair<F, D>[] =>
    pairs.filter(
      ({ file, dataset }) => missing.has(dataset) && added.delete(file) && missing.delete(dataset),
    );

  const same = [
    ...take(openPairs().filter(({ file, dataset }) => file.name === dataset.name)),
    ...take(
      openPairs().filter(({ file, dataset }) => nameKey(file.name) === nameKey(dataset.name)),
    ),
  ];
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
    missing: [...missing],
    reordered: places.some((place, index) => place < (places[index - 1] ?? 0)),
    resemblance:
      (2 * same.length + 0.6 * renamed.length) / Math.max(fileColumns.length + stored.length, 1),
  };
}
