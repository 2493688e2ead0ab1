import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  DATE_ORDERS,
  ENCODINGS,
  FORMAT_IDS,
  FormatError,
  NUMBER_STYLES,
  SEPARATORS,
  withColumn,
  type ReadOptions,
  type TableSummary,
} from '../formats/index.ts';
import { COLUMN_TYPES, type ColumnType } from '../model/column.ts';

/** What commander makes of the flags that `withReadingFlags` adds. */
export interface ReadingFlags extends Omit<ReadOptions, 'columns' | 'known'> {
  type?: [column: string, type: ColumnType][];
  rename?: [column: string, name: string][];
  omit?: string[];
}

function parseHeaderRow(value: string): number | 'none' {
  if (value === 'none') return value;
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Expected a line number or none.');
  return Number(value);
}

function parsePair(value: string): [string, string] {
  const at = value.lastIndexOf('=');
  if (at < 1) throw new InvalidArgumentError('Expected a column name, then =, then the value.');
  return [value.slice(0, at), value.slice(at + 1)];
}

function parseType(value: string): [string, ColumnType] {
  const [column, name] = parsePair(value);
  const type = COLUMN_TYPES.find((it) => it === name);
  if (!type) throw new InvalidArgumentError(`The types are ${COLUMN_TYPES.join(', ')}.`);
  return [column, type];
}

export function repeatable<T>(parse: (value: string) => T): (value: string, earlier?: T[]) => T[] {
  return (value, earlier = []) => [...earlier, parse(value)];
}

export function withReadingFlags(command: Command): Command {
  const options = [
    new Option('--format <format>', 'instead of judging by content').choices(FORMAT_IDS),
    new Option('--sheet <name>', "a workbook's sheet, or a list inside a JSON object"),
    new Option('--header-row <line>', 'the line with the column names, or none').argParser(
      parseHeaderRow,
    ),
    new Option('--encoding <name>', 'the text encoding').choices(ENCODINGS),
    new Option('--separator <name>', 'what separates cells').choices(SEPARATORS),
    new Option('--number-style <mark>', 'the decimal mark in 1.234 or 1,234').choices(
      NUMBER_STYLES,
    ),
    new Option('--date-order <order>', 'how to read 03/04/2024').choices(DATE_ORDERS),
    new Option('--time-zone <zone>', 'for times with no offset, such as Europe/Paris'),
    new Option('--keep-totals', 'keep a last row that sums the others'),
    new Option('--keep-footnotes', 'keep the notes under the table as rows'),
    new Option(
      '--type <column=type>',
      'convert a column; values that do not fit become blank',
    ).argParser(repeatable(parseType)),
    new Option('--rename <column=name>', 'rename a column').argParser(repeatable(parsePair)),
    new Option('--omit <column>', 'leave a column out').argParser(repeatable(String)),
  ];
  for (const option of options) command.addOption(option.helpGroup('Reading options:'));
  return command;
}

/** A command's other flags may be passed too; the reader ignores them. */
export function readOptionsFrom({
  type = [],
  rename = [],
  omit = [],
  ...options
}: ReadingFlags): ReadOptions {
  return [
    ...type.map(([source, type]) => ({ source, type })),
    ...rename.map(([source, name]) => ({ source, name })),
    ...omit.map((source) => ({ source, omit: true })),
  ].reduce<ReadOptions>(withColumn, options);
}

/** Remembered settings may name a column that has gone, but on a command line that is a typo. */
export function checkColumnFlags({ options, allColumns }: TableSummary): void {
  const names = allColumns.map(({ source }) => source);
  const unknown = options.columns?.find(({ source }) => !names.includes(source));
  if (!unknown) return;
  throw new FormatError({
    code: 'bad-option',
    problem: `The file has no column named "${unknown.source}".`,
    advice: `Its columns are ${names.join(', ')}.`,
  });
}

/** A fault's or a notice's message, with the flag that settles it. */
export function withFlagHint(message: string, option?: keyof ReadOptions): string {
  if (!option) return message;
  const flag = option === 'columns' ? 'type' : option.replace(/[A-Z]/g, '-$&').toLowerCase();
  return `${message} (--${flag})`;
}
