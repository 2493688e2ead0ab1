import { FormatError, quote } from './errors.ts';
import {
  withCorrection,
  withRow,
  type Correction,
  type ReadOptions,
  type RowChoice,
} from './options.ts';
import { columnOf } from './xlsx/areas.ts';

/** The options that a command line or an address spells in its own way. */
export interface WrittenOptions {
  /** Each a line's number, or a row's words. */
  leaveOut?: string[];
  putBack?: string[];
  /** Each like `B7=120`. */
  correct?: string[];
  allSheets?: boolean;
  stackSheet?: string[];
}

const WRITTEN_NAMES: Partial<Record<keyof ReadOptions, string>> = {
  columns: 'type',
  rows: 'leaveOut',
  corrections: 'correct',
  sheets: 'stackSheet',
};

/** The flag or parameter that sets an option, in camel case. */
export function writtenName(option: keyof ReadOptions): string {
  return WRITTEN_NAMES[option] ?? option;
}

/** `March!7` is line 7 of the stacked sheet March. */
function rowNamed(text: string): Omit<RowChoice, 'keep'> {
  const [, sheet, row] = /^(?:(.+)!)?([1-9]\d*)$/.exec(text) ?? [];
  return row ? { sheet, row: Number(row) } : { label: text };
}

function correction(text: string): Correction {
  const [, sheet, letters, row, value = ''] =
    /^(?:(.+?)!)?([a-z]{1,2})([1-9]\d*)=(.*)$/is.exec(text) ?? [];
  if (letters) return { sheet, row: Number(row), position: columnOf(letters), value };
  throw new FormatError({
    code: 'bad-option',
    problem: `${quote(text)} is not a correction.`,
    advice: 'Write a cell, then =, then the value, such as B7=120.',
    option: 'corrections',
  });
}

export function fromWritten(written: WrittenOptions): ReadOptions {
  const { leaveOut = [], putBack = [], correct = [], allSheets, stackSheet } = written;
  let options: ReadOptions = { sheets: stackSheet ?? (allSheets ? 'all' : undefined) };
  for (const text of leaveOut) options = withRow(options, rowNamed(text), false);
  for (const text of putBack) options = withRow(options, rowNamed(text), true);
  for (const cell of correct.map(correction)) options = withCorrection(options, cell, cell.value);
  return options;
}
