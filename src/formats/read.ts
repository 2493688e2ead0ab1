import * as z from 'zod/mini';
import { formatCount } from '../model/format.ts';
import { encode } from './bytes.ts';
import { checkFileSize, emptyFile, FormatError, quote } from './errors.ts';
import type { ParsedFile } from './grid.ts';
import { formatOf } from './list.ts';
import { nameKey, uniqueNames } from './names.ts';
import { FILE_COLUMN, readOptionsSchema, type ReadOptions } from './options.ts';
import { NO_PERIODS } from './reshape/unpivot.ts';
import { refuseForeignFile } from './sniff.ts';
import { readSheet, type Sheet } from './table/sheet.ts';
import { buildTable } from './table/table.ts';
import type { NamedFile, OnProgress, Table, TableSummary } from './types.ts';
import { TYPE_NOUNS } from './values/read-value.ts';

/** The options that a parser sees. While they stay the same, so does its grid. */
const PARSER_OPTIONS = ['format', 'sheet', 'encoding', 'separator'] as const;
/** The share of the work that is done once a parser has been through the whole file. */
const PARSER_SHARE = 0.8;

function checkOptions(options: ReadOptions): ReadOptions {
  const result = readOptionsSchema.safeParse(options, { error: z.locales.en().localeError });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const option = z.keyof(readOptionsSchema).safeParse(issue?.path[0]).data;
  const problem = `The option ${option} is not valid.`;
  throw new FormatError({ code: 'bad-option', problem, advice: `${issue?.message}.`, option });
}

async function parse(
  bytes: Uint8Array,
  options: ReadOptions,
  onProgress: OnProgress,
): Promise<ParsedFile> {
  checkFileSize(bytes.length);
  refuseForeignFile(bytes);
  const parsed = await (
    await formatOf(bytes, options).loadReader()
  ).read(bytes, options, onProgress);
  if (!parsed.names && !parsed.grid.row(0)) throw emptyFile();
  return parsed;
}

/** The files as they were last parsed, by their place in the list and the options that count. */
type Parses = Map<string, ParsedFile>;

function parseKey(file: number, options: ReadOptions): string {
  return JSON.stringify([file, PARSER_OPTIONS.map((name) => options[name])]);
}

function stemOf(fileName: string): string {
  return fileName.replace(/\.\w{1,6}$/, '');
}

/** The file's one sheet, or each that is to be stacked. */
async function sheetsIn(
  { sheets, ...options }: ReadOptions,
  parseWith: (options: ReadOptions) => Promise<ParsedFile>,
): Promise<ParsedFile[]> {
  if (!sheets) return [await parseWith(options)];
  if (sheets !== 'all') {
    const chosen: ParsedFile[] = [];
    for (const sheet of new Set(sheets)) chosen.push(await parseWith({ ...options, sheet }));
    return chosen;
  }
  const usual = await parseWith({ ...options, sheet: undefined });
  if (usual.detected.format !== 'xlsx') return [usual];
  const all: ParsedFile[] = [];
  for (const { name, hidden } of usual.detected.sheets) {
    if (hidden) continue;
    try {
      all.push(
        name === usual.detected.sheet ? usual : await parseWith({ ...options, sheet: name }),
      );
    } catch (error) {
      if (!(error instanceof FormatError && error.fault.code === 'empty')) throw error;
    }
  }
  return all;
}

/** Of several sheets or files, a fault must say which it is in. */
function within(name: string | undefined, error: unknown): unknown {
  if (name === undefined || !(error instanceof FormatError)) return error;
  return new FormatError({ ...error.fault, problem: `${name}: ${error.fault.problem}` });
}

async function open(
  files: NamedFile[],
  given: ReadOptions,
  onProgress?: OnProgress,
  earlier?: { parses: Parses; known: ReadOptions['known'] },
): Promise<Table> {
  const options = checkOptions(given);
  const parses: Parses = new Map();
  // A file may come alone to a dataset of stacked ones.
  const isStackOfOne = options.stackColumn !== undefined && Boolean(files[0]?.name);
  const isStack = files.length > 1 || options.sheets !== undefined || isStackOfOne;
  const fileNames = uniqueNames(files.map(({ name }) => stemOf(name) || 'File'));
  const sheets: Sheet[] = [];
  let done = 0;
  const report = (fraction: number): unknown => onProgress?.((done = Math.max(done, fraction)));

  for (const [at, { bytes, name: fileName }] of files.entries()) {
    const reportShare = (share: number): unknown => report((at + share) / files.length);
    const parseWith = async (asked: ReadOptions): Promise<ParsedFile> => {
      const key = parseKey(at, asked);
      const last = earlier?.parses.get(key);
      const isStale =
        last?.dependsOnKnown && JSON.stringify(earlier?.known) !== JSON.stringify(options.known);
      const parsed =
        last && !isStale ? last : await parse(bytes, asked, (it) => reportShare(it * PARSER_SHARE));
      parses.set(key, parsed);
      return parsed;
    };
    let name = files.length > 1 ? fileNames[at] : undefined;
    try {
      for (const parsed of await sheetsIn(options, parseWith)) {
        const parts = [files.length > 1 && fileNames[at], options.sheets && parsed.detected.sheet];
        if (isStack) name = parts.filter(Boolean).join(': ') || fileNames[at];
        const start = Math.max(done * files.length - at, 0);
        sheets.push(
          await readSheet({ parsed, name, fileName }, options, (it) =>
            reportShare(start + it * (1 - start)),
          ),
        );
      }
    } catch (error) {
      throw within(name, error);
    }
  }

  const [first, ...others] = sheets;
  if (!first) throw emptyFile();
  const stackColumn = options.stackColumn?.trim() || (options.sheets ? 'Sheet' : FILE_COLUMN);
  const table = buildTable([first, ...others], options, isStack ? stackColumn : undefined);
  onProgress?.(1);
  return {
    ...table,
    reread: (next, onNextProgress) =>
      open(files, next, onNextProgress, { parses, known: options.known }),
  };
}

/**
 * Reads a file's bytes, pasted text, or several like files as one table. Throws a `FormatError` for
 * one that cannot be read.
 */
export function readTable(
  file: Uint8Array | string | NamedFile[],
  options: ReadOptions = {},
  onProgress?: OnProgress,
): Promise<Table> {
  if (Array.isArray(file)) return open(file, options, onProgress);
  const bytes = typeof file === 'string' ? encode(file) : file;
  return open([{ name: '', bytes }], options, onProgress);
}

export function summaryOf(table: Table): TableSummary {
  const { options, detected, columns, allColumns, notices, questions, rowCount } = table;
  const { reshaping, saved } = table;
  return { options, detected, columns, allColumns, notices, questions, rowCount, reshaping, saved };
}

/**
 * For callers with nobody to ask: throws at an open question, or at the first value that does not
 * fit its dataset's column.
 */
export function assertSettled(table: Table): void {
  const { questions, columns } = table;
  const [question] = questions;
  if (question) {
    const { message, choices, ...where } = question;
    const name = question.option.replace(/[A-Z]/, ' $&').toLowerCase();
    const advice = `Set the ${name} to ${choices.map(({ value }) => value).join(' or ')}.`;
    throw new FormatError({ code: 'ambiguous', problem: message, advice, ...where });
  }

  const misfits = columns
    .filter(({ typedBy }) => typedBy === 'dataset')
    .flatMap((column) => column.misfits.examples.map((example) => ({ column, ...example })));
  const [first] = misfits.sort((a, b) => a.line - b.line);
  if (!first) return;
  const { column, line, value } = first;
  const sheet =
    table.saved.length > 1 &&
    table.misfits().find((it) => it.line === line && it.value === value)?.sheet;
  const more = column.misfits.count - 1;
  throw new FormatError({
    code: 'misfit',
    problem: `${quote(value)} in column ${quote(column.name)} on line ${line}${sheet ? ` of ${quote(sheet)}` : ''} is not ${TYPE_NOUNS[column.type]}.`,
    advice: `Correct it${more > 0 ? ` and ${formatCount(more, 'other value')}` : ''}, or change the column's type.`,
    line,
    column: column.name,
    value,
  });
}

/** Remembered options may name what has gone, but in a command or a request that is a mistake. */
export function assertOptionsApply({ options, allColumns, reshaping }: TableSummary): void {
  if (options.unpivot && !reshaping.periods) {
    throw new FormatError({
      code: 'bad-option',
      problem: NO_PERIODS,
      advice: 'Check the header row, or leave the columns as they are.',
      option: 'unpivot',
    });
  }
  const names = allColumns.map(({ source }) => source);
  const unknown = [
    ...(options.columns ?? []).map(({ source }) => source),
    ...(options.fillDown ?? []).filter((it) => !names.map(nameKey).includes(nameKey(it))),
  ].find((source) => !names.includes(source) && !reshaping.periods?.columns.includes(source));
  if (unknown === undefined) return;
  throw new FormatError({
    code: 'bad-option',
    problem: `The file has no column named "${unknown}".`,
    advice: `Its columns are ${names.join(', ')}.`,
  });
}
