import {
  isTemporal,
  type Column,
  type ColumnDraft,
  type ColumnType,
  type NumberFormat,
} from '../model/column.ts';
import { currentLocale, formatCount } from '../model/format.ts';
import { LIMITS } from '../model/limits.ts';
import { isDateCell } from '../model/period.ts';
import type { Cell } from '../model/row.ts';
import { numberStyleOf, readTypedNumber, writeTypedNumber } from '../model/typed-number.ts';
import { quote, UNSTORABLE } from './errors.ts';
import type { DateOrder, NumberStyle } from './options.ts';
import { displayFormat } from './table/columns.ts';
import { Profile } from './table/profile.ts';
import { conversionTo, questionAbout, spellingOf } from './table/typing.ts';
import type { Conversion, Question } from './types.ts';
import { readValue, TYPE_NOUNS } from './values/read-value.ts';
import { isMarker } from './values/shape.ts';
import { wallClockText } from './values/zone.ts';

/** The style and order apply only to text that could be read both ways. */
export interface CellContext {
  timeZone: string;
  numberStyle?: NumberStyle;
  dateOrder?: DateOrder;
}

type Typed = Pick<Column, 'type' | 'format'>;

export type ParsedCell = { ok: true; cell: Cell } | { ok: false; reason: string };

/** How someone with this locale writes; the default is the one in which cells are shown. */
export function localeContext(timeZone: string, locale = currentLocale()): Required<CellContext> {
  const parts = new Intl.DateTimeFormat(locale).formatToParts(0).map(({ type }) => type);
  const order = parts.indexOf('day') < parts.indexOf('month') ? 'dmy' : 'mdy';
  return {
    timeZone,
    numberStyle: numberStyleOf(locale),
    dateOrder: parts.indexOf('year') < parts.indexOf('day') ? 'ymd' : order,
  };
}

const HINTS: Record<Exclude<ColumnType, 'number'>, string> = {
  text: '',
  boolean: 'Type yes, no, true or false.',
  date: 'Type one such as 2024-03-09 or 9 Mar 2024, with no time.',
  datetime: 'Type one such as 2024-03-09 14:30.',
};

/** What someone typed or pasted, as a cell of a column. */
export function parseCell(typed: string, column: Typed, context: CellContext): ParsedCell {
  const { type, format } = column;
  const text = typed.trim();
  if (text.length > LIMITS.cellCharacters) {
    return {
      ok: false,
      reason: `A cell holds at most ${formatCount(LIMITS.cellCharacters, 'character')}.`,
    };
  }
  if (UNSTORABLE.test(text))
    return { ok: false, reason: 'The text has a character that cannot be stored.' };
  if (text === '' || (type !== 'text' && isMarker(text))) return { ok: true, cell: null };
  if (type === 'number') {
    // A pasted `2.000` is no cause for doubt, and a typed one shows at once what it became.
    const number = readTypedNumber(text, context.numberStyle ?? 'point', format);
    if (number.ok) return { ok: true, cell: number.value };
    return { ok: false, reason: `${quote(text)} ${number.reason}` };
  }

  const profile = new Profile();
  profile.add(text, 1);
  const spelling = spellingOf(profile, context);
  const cell = readValue(text, { type, ...spelling, timeZone: context.timeZone });
  if (cell === undefined || conversionTo(type, profile, spelling, true).misfits.count > 0) {
    return { ok: false, reason: `${quote(text)} is not ${TYPE_NOUNS[type]}. ${HINTS[type]}` };
  }
  const question = isTemporal(type) && questionAbout({ name: '', type }, profile, context);
  if (!question) return { ok: true, cell };
  const readings = question.choices.map(({ label }) => label).join(' or ');
  return { ok: false, reason: `${quote(text)} could be ${readings}. ${HINTS[type]}` };
}

/** A cell in full, as text that `parseCell` reads back to the same cell. */
export function editableText(cell: Cell | undefined, column: Typed, context: CellContext): string {
  if (typeof cell === 'number') {
    return writeTypedNumber(cell, context.numberStyle ?? 'point', column.format);
  }
  const timed = column.type === 'datetime' && typeof cell === 'string';
  return timed ? wallClockText(cell, context.timeZone) : String(cell ?? '');
}

/** The examples' lines count the cells that were given, from 1. */
export interface Retyping extends Conversion {
  /** Set when the cells can be read two ways; answer it in the context and plan again. */
  question?: Question;
  /** The column's own, which waits through a spell as another type, or else what the cells show. */
  format?: NumberFormat;
  /** A cell that does not fit becomes blank. */
  convert: (cell: Cell | undefined) => Cell;
}

/** What giving a stored column another type would do, judged on all its cells. */
export function planRetyping(
  cells: Iterable<Cell | undefined>,
  column: ColumnDraft,
  type: ColumnType,
  context: CellContext,
): Retyping {
  const rawOf = (cell: Cell | undefined): string | number => {
    if (type === 'number' && typeof cell === 'boolean') return Number(cell);
    if (type === 'number' && typeof cell === 'number') return cell;
    return editableText(cell, { type: column.type }, { timeZone: context.timeZone }).trim();
  };
  const profile = new Profile();
  let line = 0;
  for (const cell of cells) profile.add(rawOf(cell), ++line);

  const spelling = spellingOf(profile, context);
  const rules = { type, ...spelling, timeZone: context.timeZone };
  return {
    ...conversionTo(type, profile, spelling),
    question: questionAbout({ name: column.name, type }, profile, context),
    format:
      column.format ??
      (type === 'number' ? displayFormat(column.name, profile, spelling.numberStyle) : undefined),
    convert(cell) {
      const raw = rawOf(cell);
      return raw === '' ? null : (readValue(raw, rules) ?? null);
    },
  };
}

/** Text can be anything, so a string that looks like a time may also be text. */
function evidentType(cell: NonNullable<Cell>): ColumnType {
  if (typeof cell !== 'string') return typeof cell === 'number' ? 'number' : 'boolean';
  if (isDateCell(cell)) return 'date';
  return /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/.test(cell) ? 'datetime' : 'text';
}

export function fitsType(cell: Cell | undefined, type: ColumnType): boolean {
  if (cell == null) return true;
  return type === 'text' ? typeof cell === 'string' : evidentType(cell) === type;
}

/** One cell from before its column changed type. Blank if it does not fit, or reads two ways. */
export function retypeCell(cell: NonNullable<Cell>, type: ColumnType, context: CellContext): Cell {
  const plan = planRetyping([cell], { name: '', type: evidentType(cell) }, type, context);
  return plan.question ? null : plan.convert(cell);
}
