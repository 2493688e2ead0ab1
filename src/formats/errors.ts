import { formatBytes, formatCount } from '../model/format.ts';
import { LIMITS } from '../model/limits.ts';
import type { ReadOptions } from './options.ts';

/** What PostgreSQL refuses in text. */
export const UNSTORABLE = /[\0\p{Cs}]/u;

export type FaultCode =
  | 'empty'
  | 'unsupported'
  | 'old-xls'
  | 'encrypted'
  | 'damaged'
  | 'unclosed-quote'
  | 'bad-json'
  | 'too-deep'
  | 'too-large'
  | 'bad-option'
  | 'ambiguous'
  | 'misfit'
  | 'new-column'
  | 'bad-key';

export interface FormatFault {
  code: FaultCode;
  /** What is wrong, as a sentence that includes the line. */
  problem: string;
  /** What to do about it, as a sentence. */
  advice: string;
  line?: number;
  /** Counted from 1, without the header. */
  row?: number;
  column?: string;
  value?: string;
  /** The reading option that would settle it. */
  option?: keyof ReadOptions;
}

/** Why a file cannot be read or written. `fault` is plain data, so it can leave a worker. */
export class FormatError extends Error {
  override readonly name = 'FormatError';
  readonly fault: FormatFault;

  constructor(fault: FormatFault) {
    super(`${fault.problem} ${fault.advice}`);
    this.fault = fault;
  }
}

/** A user's text, short enough for a message. */
export function quote(text: string): string {
  const line = text.slice(0, 61).replace(/[\s\p{Cc}]+/gu, ' ');
  return `"${text.length > 60 ? `${line.slice(0, 57)}…` : line}"`;
}

function tooLarge(problem: string, advice: string, line?: number): FormatError {
  return new FormatError({ code: 'too-large', problem, advice, line });
}

/** Takes the size alone, so that a caller can refuse a file before loading it. */
export function checkFileSize(bytes: number): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw tooLarge(
    `The file is larger than the limit of ${formatBytes(LIMITS.fileBytes)}.`,
    'Split it into smaller files and append them.',
  );
}

export function tooManyRows(): FormatError {
  return tooLarge(
    `The file has more than the limit of ${formatCount(LIMITS.rows, 'row')}.`,
    'Filter or summarise it first.',
  );
}

export function tooManyColumns(line: number): FormatError {
  return tooLarge(
    `Line ${line} goes past the limit of ${formatCount(LIMITS.columns, 'column')}.`,
    'Remove the columns that you do not need.',
    line,
  );
}

function cellTooLong(line: number): FormatError {
  return tooLarge(
    `A cell on line ${line} is longer than the limit of ${formatCount(LIMITS.cellCharacters, 'character')}.`,
    'Shorten it or remove its column.',
    line,
  );
}

export function emptyFile(): FormatError {
  return new FormatError({
    code: 'empty',
    problem: 'The file is empty.',
    advice: 'Check that it was saved with its data.',
  });
}

export function emptySheet(name: string): FormatError {
  return new FormatError({
    code: 'empty',
    problem: `The sheet ${quote(name)} is empty.`,
    advice: 'Choose another sheet.',
    option: 'sheet',
  });
}

export function noSuchSheet(name: string, names: string[]): FormatError {
  return new FormatError({
    code: 'bad-option',
    problem: `The file has no sheet or list named ${quote(name)}.`,
    advice: names.length > 0 ? `Choose one of ${names.map(quote).join(', ')}.` : 'Choose none.',
    option: 'sheet',
  });
}

/** Refuses text that a dataset cannot store. */
export function checkCell(text: string, line: number): void {
  if (text.length > LIMITS.cellCharacters) throw cellTooLong(line);
  if (!UNSTORABLE.test(text)) return;
  throw new FormatError({
    code: 'unsupported',
    problem: `A cell on line ${line} has a null character or half of a surrogate pair.`,
    advice: 'Remove it.',
    line,
  });
}
