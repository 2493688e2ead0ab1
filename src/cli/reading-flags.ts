import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  DATE_ORDERS,
  ENCODINGS,
  FORMAT_IDS,
  NUMBER_STYLES,
  SEPARATORS,
  withColumn,
  type ReadOptions,
} from '../formats/index.ts';
import { fromWritten, writtenName, type WrittenOptions } from '../formats/written-options.ts';
import { COLUMN_TYPES, type ColumnType } from '../model/column.ts';

/** What commander makes of the flags that `withReadingFlags` adds. */
export interface ReadingFlags extends Omit<ReadOptions, 'columns' | 'known'>, WrittenOptions {
  type?: [column: string, type: ColumnType][];
  rename?: [column: string, name: string][];
  omit?: string[];
}

function parseHeaderRow(value: string): number | 'none' {
  if (value === 'none') return value;
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Expected a line number or none.');
  return Number(value);
}

function parseYear(value: string): number | 'title' {
  if (value === 'title') return value;
  if (!/^[1-9]\d{3}$/.test(value))
    throw new InvalidArgumentError('Expected a year, such as 2026, or title.');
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
    new Option('--keep-totals', 'keep the rows that sum others'),
    new Option('--keep-footnotes', 'keep all that is under the table as rows'),
    new Option(
      '--type <column=type>',
      'convert a column; values that do not fit become blank',
    ).argParser(repeatable(parseType)),
    new Option('--rename <column=name>', 'rename a column').argParser(repeatable(parsePair)),
    new Option('--omit <column>', 'leave a column out').argParser(repeatable(String)),
  ];
  const repeated = (flags: string, description: string): Option =>
    new Option(flags, description).argParser(repeatable(String));
  const reshaping = [
    new Option('--unpivot', 'turn columns of years, quarters, months or dates into rows'),
    new Option(
      '--year <year>',
      'the year of bare months, or title to take it from there',
    ).argParser(parseYear),
    repeated('--fill-down <column>', 'give a blank the value above it'),
    repeated('--leave-out <line>', 'leave a row out, by its line or its words'),
    repeated('--put-back <line>', 'keep a row that would be left out'),
    repeated('--correct <cell=value>', 'replace a value, as in B7=120'),
    new Option('--all-sheets', "stack a workbook's like sheets").conflicts('sheet'),
    repeated('--stack-sheet <name>', 'a sheet to stack').conflicts(['sheet', 'allSheets']),
    new Option('--stack-column <name>', "the column for each stacked sheet's or file's name"),
  ];
  for (const option of options) command.addOption(option.helpGroup('Reading options:'));
  for (const option of reshaping) command.addOption(option.helpGroup('Reshaping options:'));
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
  ].reduce<ReadOptions>(withColumn, { ...options, ...fromWritten(options) });
}

/** A fault's or a notice's message, with the flag that settles it. */
export function withFlagHint(message: string, option?: keyof ReadOptions): string {
  if (!option) return message;
  const flag = writtenName(option).replace(/[A-Z]/g, '-$&').toLowerCase();
  return `${message} (--${flag})`;
}
