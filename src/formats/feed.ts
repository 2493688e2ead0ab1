import type { ColumnDraft, ColumnId } from '../model/column.ts';
import type { FeedMode, FeedTarget } from '../model/feed.ts';
import type { Confinement } from '../model/part.ts';
import { FormatError, quote } from './errors.ts';
import { assertInPart, confinementOf, partColumnToAdd, type FeedScope } from './feed-part.ts';
import { checkKey } from './keys.ts';
import { matchColumns } from './match.ts';
import { nameKey } from './names.ts';
import { withColumn, type ReadOptions } from './options.ts';
import { assertOptionsApply, assertSettled, readTable } from './read.ts';
import type { NamedFile, OnProgress, Table } from './types.ts';

export interface FeedOptions extends FeedScope {
  mode: FeedMode;
  allowNewColumns: boolean;
  /** The key, by name, for a dataset that has none yet. */
  keyNames?: string[];
  read: ReadOptions;
  /** Values that may be left blank where they do not fit. */
  blanked?: string[];
}

/** A file read for a dataset with nobody to ask: settled, and every value fitting. */
export interface FeedFile {
  table: Table;
  newColumns: ColumnDraft[];
  /** The key that was asked for, under its columns' present names. */
  keyNames?: string[];
  confinement: Confinement;
  /** A sentence for each column that was left out. */
  omissions: string[];
  /** Throws at the first key that is blank or repeated. It takes a pass over the file. */
  assertSoundKey: () => void;
}

export async function readFeedFile(
  bytes: Uint8Array | NamedFile[],
  target: FeedTarget,
  { mode, allowNewColumns, keyNames, read, blanked = [], ...scope }: FeedOptions,
  onProgress?: OnProgress,
): Promise<FeedFile> {
  const known = target.columns.map(({ name, type }) => ({ name, type }));
  const asSent = await readTable(bytes, { timeZone: target.time_zone, ...read, known }, onProgress);
  const { table: current, omissions } = await withPresentColumns(asSent, target);
  const table = await withRoomForTimes(await withScriptNumbers(current));
  assertOptionsApply(table);
  const { same } = matchColumns(table.columns, target.columns);
  const unknown = table.columns.filter((column) => !same.some(({ file }) => file === column));

  const confinement = confinementOf(scope, target, table);
  const { part_column: partColumn, part } = confinement;

  const stranger = unknown.find(({ name }) => name !== partColumn || !target.is_empty);
  const hasColumns = target.columns.some(({ id }) => id !== target.part_column);
  if (stranger && mode !== 'delete' && hasColumns && !allowNewColumns) {
    throw new FormatError({
      code: 'new-column',
      problem: `${quote(target.name)} has no column ${quote(stranger.name)}.`,
      advice: `Its columns are ${target.columns.map(({ name }) => quote(name)).join(', ')}.`,
      column: stranger.name,
    });
  }
  await assertFitting(table, blanked);
  assertInPart(table, confinement);

  const nameInFile = (id: ColumnId): string =>
    same.find(({ dataset }) => dataset.id === id)?.file.name ??
    target.columns.find((column) => column.id === id)?.name ??
    id;
  const askedKey = keyNames?.map((name) => {
    const sent = asSent.columns.find((it) => it.name === name);
    return table.columns.find(({ source }) => source === sent?.source)?.name ?? name;
  });
  const rowKey = (askedKey ?? target.key_columns.map(nameInFile)).filter((it) => it !== partColumn);
  // The part joins the key. Where one is named, the database gives it to every row.
  const hasKey = (askedKey ?? target.key_columns).length > 0;
  const key = hasKey && partColumn && part === undefined ? [...rowKey, partColumn] : rowKey;

  const newColumns =
    mode === 'delete'
      ? []
      : [...unknown, ...partColumnToAdd(confinement, target, { table, allowNewColumns })];
  return {
    table,
    newColumns: newColumns.map(({ name, type, format }) => ({ name, type, format })),
    keyNames: askedKey,
    confinement,
    omissions,
    assertSoundKey: () => assertSoundKey(table, key, mode === 'delete'),
  };
}

/**
 * A script does not hear that someone has renamed or deleted a column, and goes on sending it. An
 * export that is sent back has the computed ones too.
 */
async function withPresentColumns(
  table: Table,
  { columns, former_names, computed_names = [] }: FeedTarget,
): Promise<Pick<FeedFile, 'table' | 'omissions'>> {
  const { same, deleted } = matchColumns(table.columns, columns, former_names);
  const computed = table.columns.filter(
    (column) =>
      computed_names.some((name) => nameKey(name) === nameKey(column.name)) &&
      !same.some(({ file }) => file === column),
  );
  // With nothing left of what it sends, the dataset is being started afresh.
  const omitted = same.length > 0 ? [...new Set([...deleted, ...computed])] : [];
  const changes = [
    ...same
      .filter(({ file, dataset }) => file.name !== dataset.name)
      .map(({ file, dataset }) => ({ source: file.source, name: dataset.name })),
    ...omitted.map(({ source }) => ({ source, omit: true })),
  ];
  return {
    table:
      changes.length > 0 ? await table.reread(changes.reduce(withColumn, table.options)) : table,
    omissions: omitted.map((column) =>
      computed.includes(column)
        ? `${quote(column.name)} is worked out by the dataset, so it is left out.`
        : `${quote(column.name)} was deleted from the dataset, so it is left out. Add it there to take it again.`,
    ),
  };
}

/**
 * A feed must not fail on the day that its one value happens to be 21.125. Only semicolons, which
 * spreadsheets use where the comma is decimal, leave that open.
 */
async function withScriptNumbers(table: Table): Promise<Table> {
  const isOpen = table.questions.some(({ option }) => option === 'numberStyle');
  const isSettled = isOpen && table.detected.separator !== 'semicolon';
  return isSettled ? table.reread({ ...table.options, numberStyle: 'point' }) : table;
}

const DAYS_THAT_SHOW_DATES = 7;
const SAMPLED_ROWS = 5000;

/** An hourly feed that starts at midnight must not make a column that refuses the next hour. */
async function withRoomForTimes(table: Table): Promise<Table> {
  let { options } = table;
  for (const [position, { source, atMidnight }] of table.columns.entries()) {
    if (!atMidnight) continue;
    const days = new Set(table.rows(0, SAMPLED_ROWS).map((row) => row[position]));
    if (days.size < DAYS_THAT_SHOW_DATES)
      options = withColumn(options, { source, type: 'datetime' });
  }
  return options === table.options ? table : table.reread(options);
}

/** Adds the row to a misfit's fault, since all of a JSON list may be on one line. */
async function assertFitting(table: Table, blanked: string[]): Promise<void> {
  try {
    assertSettled(table);
  } catch (error) {
    if (!(error instanceof FormatError) || error.fault.code !== 'misfit') throw error;
    if (blanked.length > 0) {
      const stranger = table.misfits(Infinity).find((it) => !blanked.includes(it.value));
      if (!stranger) return;
      throw new FormatError({
        ...error.fault,
        problem: `${quote(stranger.value)} on line ${stranger.line} does not fit its column.`,
      });
    }
    const { column, line, value } = error.fault;
    const position = table.columns.findIndex(({ name }) => name === column);
    const known = table.options.known?.map(({ name }) => ({ name, type: 'text' as const }));
    const asText = await table.reread({ ...table.options, known });
    const suspects = rowsOnLine(table, line);
    const found = suspects.find((it) => asText.rows(it, it + 1)[0]?.[position] === value);
    const row = (found ?? suspects[0] ?? 0) + 1;
    const isTelling = found !== undefined && suspects.length > 1;
    const problem = error.fault.problem + (isTelling ? ` It is in row ${row}.` : '');
    throw new FormatError({ ...error.fault, problem, row });
  }
}

function rowsOnLine(table: Table, line: number | undefined): number[] {
  return Array.from({ length: table.rowCount }, (_, row) => row).filter(
    (row) => table.line(row) === line,
  );
}

function assertSoundKey(table: Table, names: string[], mayRepeat: boolean): void {
  // Counting rows for lines makes the report give row numbers.
  const { blanks, duplicates } = checkKey({ ...table, line: (row) => row + 1 }, names);
  const column = names.join(', ');
  const where = (row: number): string => `row ${row} (line ${table.line(row - 1)})`;

  const [blank] = blanks.lines;
  if (blank !== undefined) {
    const problem = `The key (${column}) is blank in ${where(blank)}.`;
    throw new FormatError({
      code: 'bad-key',
      problem,
      advice: 'Every row needs one.',
      row: blank,
      column,
    });
  }
  const [repeat] = duplicates.examples;
  if (repeat && !mayRepeat) {
    throw new FormatError({
      code: 'bad-key',
      problem: `The key ${quote(repeat.key.join(', '))} (${column}) is in ${repeat.lines.map(where).join(' and ')}.`,
      advice: 'Send each key once.',
      row: repeat.lines[1],
      column,
    });
  }
}
