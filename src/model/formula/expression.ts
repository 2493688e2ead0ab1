import { TIME_UNITS } from '../calendar.ts';
import type { ColumnId, ColumnType } from '../column.ts';
import { isDateCell } from '../period.ts';
import type { FunctionName } from './functions.ts';
import { FormulaError, type Operator, type TextSpan } from './syntax.ts';

/** `blank` is the type of `BLANK()`, which fits anywhere. */
export type ValueType = ColumnType | 'blank';

/** Dates and times are milliseconds since the epoch, a date at UTC midnight. */
export type Value = string | number | boolean | null;

export const FORMULA_UNITS = ['second', ...TIME_UNITS] as const;
export type FormulaUnit = (typeof FORMULA_UNITS)[number];

/** A formula whose columns and types are known, and whose conversions are spelled out. */
export type Expression = TextSpan & { type: ValueType } & (
    | { kind: 'constant'; value: Value }
    | { kind: 'column'; id: ColumnId }
    | { kind: 'convert'; from: Expression }
    | { kind: 'apply'; name: FunctionName | Operator; args: Expression[] }
  );

const DESCRIPTIONS: Record<ValueType, string> = {
  text: 'text',
  number: 'a number',
  boolean: 'TRUE or FALSE',
  date: 'a date',
  datetime: 'a time',
  blank: 'a blank',
};

function mismatch(expression: Expression, wanted: ValueType[]): FormulaError {
  const names = wanted.map((type) => DESCRIPTIONS[type]).join(' or ');
  const message = `This is ${DESCRIPTIONS[expression.type]}, but ${names} is needed here.`;
  return new FormulaError(message, expression);
}

/** Reads a quoted `"2026-03-01"` as a date, and leaves anything else alone. */
export function asDateIfSpelled(expression: Expression): Expression {
  if (expression.kind !== 'constant') return expression;
  const { value } = expression;
  if (typeof value !== 'string' || !isDateCell(value)) return expression;
  const date = new Date(value);
  if (!date.toJSON()?.startsWith(value)) throw new FormulaError('No such date.', expression);
  return { ...expression, type: 'date', value: date.getTime() };
}

export function convert(given: Expression, type: ValueType): Expression {
  const from = type === 'date' || type === 'datetime' ? asDateIfSpelled(given) : given;
  if (from.type === type || from.type === 'blank') return from;
  if (type !== 'text' && !(from.type === 'date' && type === 'datetime')) {
    throw mismatch(from, [type]);
  }
  return { kind: 'convert', type, from, start: from.start, end: from.end };
}

export function isTime({ type }: Expression): boolean {
  return type === 'date' || type === 'datetime';
}

/** The one type that these can all have. Dates among times become times. */
export function commonType(given: Expression[], among?: ColumnType[]): ValueType {
  const wantsTime = among !== undefined || given.some(isTime);
  const typed = (wantsTime ? given.map(asDateIfSpelled) : given).filter(
    ({ type }) => type !== 'blank',
  );
  const [first] = typed;
  if (!first) return 'blank';
  if (among && !among.some((type) => type === first.type)) throw mismatch(first, among);
  const odd = typed.find((it) => it.type !== first.type && !(isTime(it) && isTime(first)));
  if (odd) throw mismatch(odd, [first.type]);
  return typed.some(({ type }) => type === 'datetime') ? 'datetime' : first.type;
}

export function asUnit(expression: Expression): Expression {
  if (expression.kind === 'constant') {
    const word = String(expression.value).toLowerCase().replace(/s$/, '');
    if (FORMULA_UNITS.some((unit) => unit === word)) return { ...expression, value: word };
  }
  const units = FORMULA_UNITS.map((unit) => `"${unit}s"`).join(', ');
  throw new FormulaError(`Write one of ${units}.`, expression);
}
