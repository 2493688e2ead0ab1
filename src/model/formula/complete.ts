import type { Column, ColumnId } from '../column.ts';
import {
  FUNCTIONS,
  isFunctionName,
  parameterAt,
  signatureOf,
  type FunctionName,
} from './functions.ts';
import { quotedParts, writeReference, type TextSpan } from './syntax.ts';

export interface Completion {
  kind: 'column' | 'function';
  label: string;
  /** A column's type, or a function's signature. */
  detail: string;
  help?: string;
  /** Replaces the completions' span; the caret belongs after it. */
  insert: string;
}

export interface Completions extends TextSpan {
  options: Completion[];
}

export interface CallAtCaret {
  name: FunctionName;
  signature: string;
  help: string;
  /** The index of the parameter being written. */
  parameter: number;
}

function columnOption({ name, type }: Column): Completion {
  return { kind: 'column', label: name, detail: type, insert: writeReference(name) };
}

function functionOption(name: FunctionName): Completion {
  const { params, help } = FUNCTIONS[name];
  const insert = Object.keys(params).length === 0 ? `${name}()` : `${name}(`;
  return { kind: 'function', label: name, detail: signatureOf(name), help, insert };
}

/** Those that start with what was typed, then those that hold it. */
function matching(options: Completion[], typed: string): Completion[] {
  const position = ({ label }: Completion): number =>
    label.toLowerCase().indexOf(typed.toLowerCase());
  return [
    ...options.filter((option) => position(option) === 0),
    ...options.filter((option) => position(option) > 0),
  ];
}

/** What could be written at the caret of a formula with column names, other than `self`. */
export function completeFormula(
  formula: string,
  caret: number,
  columns: Column[],
  self?: ColumnId,
): Completions {
  const [before, after] = [formula.slice(0, caret), formula.slice(caret)];
  const columnOptions = columns.filter(({ id }) => id !== self).map(columnOption);
  const none = { start: caret, end: caret, options: [] };

  const open = quotedParts(before).find(({ closed }) => !closed);
  if (open?.kind === 'text') return none;
  if (open) {
    const end = caret + (/^[^[\]]*\]/.exec(after)?.[0].length ?? 0);
    return { start: open.start, end, options: matching(columnOptions, open.content) };
  }

  const start = before.search(/(?:[\p{L}_][\p{L}\d_]*)?$/u);
  const expectsValue = /(?:^|[(,=<>&+*/^-])\s*$/.test(before.slice(0, start));
  if (!expectsValue) return none;
  const functionOptions = Object.keys(FUNCTIONS).filter(isFunctionName).map(functionOption);
  const options = matching([...columnOptions, ...functionOptions], before.slice(start));
  return { start, end: caret + after.search(/[^\p{L}\d_]|$/u), options };
}

/** The innermost call whose arguments hold the caret. */
export function callAtCaret(formula: string, caret: number): CallAtCaret | undefined {
  const before = formula.slice(0, caret);
  const unquoted = quotedParts(before).reduceRight(
    (text, { start, end }) => `${text.slice(0, start)}0${text.slice(end)}`,
    before,
  );
  const open: { name: string; argument: number }[] = [];
  for (const [mark, name = ''] of unquoted.matchAll(/([a-z]*)\s*\(|[),]/gi)) {
    const innermost = open.at(-1);
    if (mark === ')') open.pop();
    else if (mark !== ',') open.push({ name: name.toUpperCase(), argument: 0 });
    else if (innermost) innermost.argument++;
  }

  for (const { name, argument } of open.toReversed()) {
    if (!isFunctionName(name)) continue;
    const spec = FUNCTIONS[name];
    const parameter = parameterAt(spec, argument);
    return { name, signature: signatureOf(name), help: spec.help, parameter };
  }
  return undefined;
}
