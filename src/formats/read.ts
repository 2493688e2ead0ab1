import { formatCount } from '../model/format.ts';
import { encode } from './encoding.ts';
import { checkFileSize, emptyFile, FormatError, quote } from './errors.ts';
import type { ParsedFile } from './grid.ts';
import { FORMATS } from './list.ts';
import { readOptionsSchema, type ReadOptions } from './options.ts';
import { refuseForeignFile } from './sniff.ts';
import { buildTable } from './table/table.ts';
import type { OnProgress, Table, TableSummary } from './types.ts';
import { TYPE_NOUNS } from './values/read-value.ts';

/** The options that a parser sees. While they stay the same, so does its grid. */
const PARSER_OPTIONS = ['format', 'sheet', 'encoding', 'separator'] as const;
/** The share of the work that is done once a parser has been through the whole file. */
const PARSER_SHARE = 0.8;

function checkOptions(options: ReadOptions): ReadOptions {
  const result = readOptionsSchema.safeParse(options);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const option = readOptionsSchema.keyof().safeParse(issue?.path[0]).data;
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
  const format = options.format
    ? FORMATS[options.format]
    : (Object.values(FORMATS).find(({ claims }) => claims?.(bytes, options)) ?? FORMATS.csv);
  const parsed = await (await format.loadReader()).read(bytes, options, onProgress);
  if (!parsed.names && !parsed.grid.row(0)) throw emptyFile();
  return parsed;
}

async function open(
  bytes: Uint8Array,
  given: ReadOptions,
  onProgress?: OnProgress,
  earlier?: ParsedFile,
): Promise<Table> {
  const options = checkOptions(given);
  let done = 0;
  const parsed =
    earlier ?? (await parse(bytes, options, (it) => onProgress?.((done = it * PARSER_SHARE))));
  const table = buildTable(parsed, options, (it) => onProgress?.(done + it * (1 - done)));
  onProgress?.(1);
  return {
    ...table,
    reread: (next, onNextProgress) => {
      const same = PARSER_OPTIONS.every((name) => next[name] === options[name]);
      const knownMatters = parsed.detected.format === 'json' && parsed.detected.sheets.length > 0;
      const reusable = same && !(knownMatters && Boolean(next.known) !== Boolean(options.known));
      return open(bytes, next, onNextProgress, reusable ? parsed : undefined);
    },
  };
}

/** Reads a file's bytes, or pasted text. Throws a `FormatError` for one that cannot be read. */
export function readTable(
  file: Uint8Array | string,
  options: ReadOptions = {},
  onProgress?: OnProgress,
): Promise<Table> {
  return open(typeof file === 'string' ? encode(file) : file, options, onProgress);
}

export function summaryOf(table: Table): TableSummary {
  const { options, detected, columns, allColumns, notices, questions, rowCount } = table;
  return { options, detected, columns, allColumns, notices, questions, rowCount };
}

/**
 * For callers with nobody to ask: throws at an open question, or at the first value that does not
 * fit its dataset's column.
 */
export function assertSettled({ questions, columns }: TableSummary): void {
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
  const more = column.misfits.count - 1;
  throw new FormatError({
    code: 'misfit',
    problem: `${quote(value)} in column ${quote(column.name)} on line ${line} is not ${TYPE_NOUNS[column.type]}.`,
    advice: `Correct it${more > 0 ? ` and ${formatCount(more, 'other value')}` : ''}, or change the column's type.`,
    line,
    column: column.name,
    value,
  });
}
