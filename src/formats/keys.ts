import type { ColumnDraft } from '../model/column.ts';
import type { Cell } from '../model/row.ts';
import { MAX_EXAMPLES } from './table/profile.ts';

/** A `Table`, or any other rows that can be read by range. */
export interface ReadableRows {
  columns: ColumnDraft[];
  rowCount: number;
  rows(start: number, end: number): Cell[][];
  line(row: number): number;
}

export interface KeyReport {
  /** Rows in which any part of the key is blank. */
  blanks: { count: number; lines: number[] };
  /** Rows whose key an earlier row has, and the first such keys with the lines that share them. */
  duplicates: { count: number; examples: { key: Cell[]; lines: number[] }[] };
}

const BATCH_ROWS = 2000;
const MAX_KEY_COLUMNS = 3;
/** Keeps the combinations tried to a few hundred. */
const MAX_CANDIDATES = 12;
/** Each check of a whole file is a pass over it. */
const MAX_FULL_CHECKS = 3;

/** Each row's key, and a value that two rows share exactly when their keys are equal. */
function* keysOf(
  data: ReadableRows,
  positions: number[],
): Generator<[key: Cell[], identity: string]> {
  for (let start = 0; start < data.rowCount; start += BATCH_ROWS) {
    for (const row of data.rows(start, start + BATCH_ROWS)) {
      const key = positions.map((position) => row[position] ?? null);
      // A fresh string, since a cell is a slice that would keep its whole block in memory.
      yield [key, JSON.stringify(key)];
    }
  }
}

/** `names` are the key's columns. One that the rows lack counts as blank. */
export function checkKey(data: ReadableRows, names: string[]): KeyReport {
  const positions = names.map((name) => data.columns.findIndex((column) => column.name === name));
  const blanks: KeyReport['blanks'] = { count: 0, lines: [] };
  const firstLines = new Map<string, number>();
  const examples = new Map<string, { key: Cell[]; lines: number[] }>();
  let count = 0;
  let row = 0;

  for (const [key, identity] of names.length > 0 ? keysOf(data, positions) : []) {
    const line = data.line(row++);
    const first = firstLines.get(identity);
    if (key.includes(null)) {
      if (blanks.count++ < MAX_EXAMPLES) blanks.lines.push(line);
    } else if (first === undefined) {
      firstLines.set(identity, line);
    } else {
      count++;
      const example = examples.get(identity) ?? { key, lines: [first] };
      if (example.lines.length < MAX_EXAMPLES) example.lines.push(line);
      if (examples.size < MAX_EXAMPLES) examples.set(identity, example);
    }
  }
  return { blanks, duplicates: { count, examples: [...examples.values()] } };
}

function isKey(data: ReadableRows, positions: number[]): boolean {
  const seen = new Set<string>();
  for (const [key, identity] of keysOf(data, positions)) {
    if (key.includes(null) || seen.has(identity)) return false;
    seen.add(identity);
  }
  return true;
}

const ID_NAME =
  /(?:^|[\s_.-])(?:id|uuid|key|sku|code|ref|reference|no|nr|number|email|isbn)\.?$|#$/i;
const NUMBERED_THING = /^(?:order|invoice|ticket|booking)$/i;
const NUMBERED_PERIOD = /^(?:year|quarter|month|week|hour)$/i;
const PROSE_NAME = /note|comment|description|remark|memo|message|status/i;

function isIdName(name: string): boolean {
  return ID_NAME.test(name) || /[a-z]I[dD]$/.test(name);
}

/** Lower is likelier. Undefined for measures and remarks, which may differ without identifying. */
function rank({ name, type, format }: ColumnDraft, cells: Cell[]): number | undefined {
  if (cells.includes(null) || new Set(cells).size < 2 || type === 'boolean') return undefined;
  const identifies = isIdName(name);
  if (type !== 'number') return identifies ? 0 : PROSE_NAME.test(name) ? undefined : 1;
  if (!cells.every(Number.isInteger)) return undefined;
  const isNumbered = NUMBERED_THING.test(name) || NUMBERED_PERIOD.test(name);
  return identifies ? 0 : format?.style === 'bare' || isNumbered ? 1 : undefined;
}

function* combinations(items: number[], size: number): Generator<number[]> {
  if (size === 0) return yield [];
  for (const [index, item] of items.entries()) {
    for (const rest of combinations(items.slice(index + 1), size - 1)) yield [item, ...rest];
  }
}

/** The names of the fewest, likeliest columns that tell every row apart; empty if none do. */
export function suggestKey(data: ReadableRows): string[] {
  const rows = data.rows(0, BATCH_ROWS);
  const sample = { ...data, rowCount: rows.length, rows: () => rows };
  const candidates = data.columns
    .flatMap((column, position) => {
      const order = rank(
        column,
        rows.map((row) => row[position] ?? null),
      );
      return order === undefined ? [] : [{ position, order }];
    })
    .sort((a, b) => a.order - b.order)
    .slice(0, MAX_CANDIDATES)
    .map(({ position }) => position);

  let checks = 0;
  for (let size = 1; size <= MAX_KEY_COLUMNS; size++) {
    for (const positions of combinations(candidates, size)) {
      if (!isKey(sample, positions)) continue;
      if (isKey(data, positions)) {
        return data.columns.filter((_, index) => positions.includes(index)).map(({ name }) => name);
      }
      if (++checks === MAX_FULL_CHECKS) return [];
    }
  }
  return [];
}

function narrowed(data: ReadableRows, columns: ColumnDraft[]): ReadableRows {
  const positions = columns.map(({ name }) => data.columns.findIndex((it) => it.name === name));
  return {
    ...data,
    columns,
    rows: (start, end) =>
      data.rows(start, end).map((row) => positions.map((position) => row[position] ?? null)),
  };
}

function isSoundKey(data: ReadableRows, names: string[]): boolean {
  const { blanks, duplicates } = checkKey(data, names);
  return names.length > 0 && blanks.count + duplicates.count === 0;
}

/**
 * A key for both a file and a dataset, since in either alone a column may be unique by chance.
 * Failing that it is the dataset's, so that the person sees which lines of the file break it.
 */
function sharedKey(file: ReadableRows, dataset: ReadableRows): string[] {
  const datasetKey = suggestKey(dataset);
  if (isSoundKey(file, datasetKey)) return datasetKey;
  const fileKey = suggestKey(file);
  return isSoundKey(dataset, fileKey) ? fileKey : datasetKey;
}

/** A row of a file, and the row of a dataset that is the same in some columns. */
export type RowPair = [file: Cell[], dataset: Cell[]];

/** Pairs the first rows of a file with a dataset's by some columns, where those leave no doubt. */
export function pairRows(file: ReadableRows, dataset: ReadableRows, names: string[]): RowPair[] {
  function identifying({ columns }: ReadableRows): (row: Cell[]) => string {
    const positions = names.map((name) => columns.findIndex((it) => it.name === name));
    return (row) => JSON.stringify(positions.map((position) => row[position] ?? null));
  }
  const [inFile, inDataset] = [identifying(file), identifying(dataset)];
  const found = new Map<string, { row: Cell[]; stored?: Cell[]; count: number }>();
  for (const row of names.length > 0 ? file.rows(0, BATCH_ROWS) : []) {
    found.set(inFile(row), { row, count: found.has(inFile(row)) ? 2 : 0 });
  }
  for (let start = 0; found.size > 0 && start < dataset.rowCount; start += BATCH_ROWS) {
    for (const stored of dataset.rows(start, start + BATCH_ROWS)) {
      const match = found.get(inDataset(stored));
      if (match) Object.assign(match, { stored, count: match.count + 1 });
    }
  }
  return [...found.values()].flatMap(({ row, stored, count }) =>
    stored && count === 1 ? [[row, stored] satisfies RowPair] : [],
  );
}

export interface KeySuggestion {
  /** Empty if no columns tell the rows apart. */
  names: string[];
  /** Whether some of the file's rows have the key of one of the dataset's. */
  overlaps: boolean;
  /** Otherwise the key may be unique by chance, as the day of a payment is. */
  isEvident: boolean;
}

/**
 * A key for updating a dataset with a file. It is evident if it is named like one or most rows come
 * again under it, unless those that do describe something else than before. Give `dataset` only the
 * columns that the file has too.
 */
export function suggestSharedKey(file: ReadableRows, dataset: ReadableRows): KeySuggestion {
  const sharedPart = narrowed(file, dataset.columns);
  const names = sharedKey(sharedPart, dataset);
  const pairs = pairRows(sharedPart, dataset, names);

  // Measures are what an update changes, so they say nothing.
  const describing = dataset.columns.flatMap(({ name, type }, position) =>
    type === 'number' || names.includes(name) ? [] : [position],
  );
  const strangers = pairs.filter(
    ([row, stored]) =>
      describing.filter((at) => row[at] !== stored[at]).length > describing.length / 2,
  );
  const isNamed = names.some((name) => isIdName(name) || NUMBERED_THING.test(name));
  const recurs =
    pairs.length > Math.max(Math.min(file.rowCount, dataset.rowCount, BATCH_ROWS) / 2, 1);
  return {
    names,
    overlaps: pairs.length > 0,
    isEvident: (isNamed || recurs) && strangers.length <= pairs.length / 2,
  };
}
