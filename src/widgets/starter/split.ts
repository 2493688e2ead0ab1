import type { Column, ColumnId } from '../../model/column.ts';
import type { Condition } from '../../model/filter.ts';
import type { Cell, Row } from '../../model/row.ts';
import { plainName, rowsByValue } from './profile.ts';

const STATUS = /\b(status|stage|outcome)$/;
const UNIT =
  /^(currency( code)?|ccy|units?|uom|metric|measure|variable|indicator( name)?|scenario)$/;
const WON = outcome('won');
const VOID = outcome('lost|cancell?ed|refunded|returned|void(ed)?|rejected|declined|failed');
/** A column that holds two of these sets amounts against each other. */
const SIDE =
  /^(income|revenue|expenses?|debit|credit|deposit|withdrawal|sale|refund|actuals?|budget|forecast|plan|target)$/i;
const MAX_STATUSES = 12;
const MAX_PARTS = 3;

/** Some of the rows, and how a title says which. */
export interface Part {
  filter: Extract<Condition, { values: Cell[] }>;
  label: string;
}

/** A column whose values must not share a total: won and lost deals, or euros and dollars. */
export interface Split {
  column: ColumnId;
  /** Whether it says what unit a row is in, so that not even an average may cross it. */
  isUnit: boolean;
  /** One for each figure of the headline. */
  parts: Part[];
  /** The rows that charts are made from, unless all. */
  focus?: Part;
}

/** A stage may be numbered to keep its order, and may give its reason: `6 - Closed Lost (price)`. */
function outcome(names: string): RegExp {
  return new RegExp(String.raw`^(\d+\W+)?(closed\W+)?(${names})(\s*[-–:(/].*)?$`, 'i');
}

export function only(column: ColumnId, values: Cell[]): Part {
  return { filter: { column, op: 'in', values }, label: values.join(' or ') };
}

export function without(column: ColumnId, values: Cell[]): Part {
  return { filter: { column, op: 'not-in', values }, label: `excluding ${values.join(' and ')}` };
}

/** The commonest first. */
function valuesOf(rows: readonly Row[], column: ColumnId): Cell[] {
  return [...rowsByValue(rows, column)]
    .toSorted(([, a], [, b]) => b.length - a.length)
    .map(([value]) => value);
}

function matching(values: Cell[], pattern: RegExp): Cell[] {
  return values.filter((value) => pattern.test(String(value)));
}

function eachOf(column: ColumnId, values: Cell[]): Part[] {
  return values.slice(0, MAX_PARTS).map((value) => only(column, [value]));
}

function byUnit({ id, name }: Column, values: Cell[]): Split | undefined {
  const sides = matching(values, SIDE);
  const hasSides = sides.length >= 2 && values.length <= MAX_PARTS + 1;
  // "Unit" may as well be a business unit, whose names are longer than "kg".
  const isBusinessUnit = /^units?$/i.test(name) && values.some((it) => String(it).length > 6);
  if (!hasSides && (!UNIT.test(plainName(name)) || isBusinessUnit)) return undefined;
  const parts = eachOf(id, values);
  return { column: id, isUnit: true, parts, focus: parts[0] };
}

function byStatus({ id: column, name }: Column, values: Cell[]): Split | undefined {
  const [won, voided] = [matching(values, WON), matching(values, VOID)];
  const isStatus = STATUS.test(plainName(name)) || voided.length > 0;
  if (!isStatus || values.length > MAX_STATUSES) return undefined;

  const split = { column, isUnit: false };
  if (voided.length + won.length === 0) return { ...split, parts: eachOf(column, values) };
  const lost = voided.length > 0 ? [only(column, voided)] : [];
  if (won.length === 0) {
    const kept = values.filter((value) => !voided.includes(value));
    const focus = kept.length === 1 ? only(column, kept) : without(column, voided);
    return { ...split, focus, parts: [focus, ...lost] };
  }
  const focus = only(column, won);
  const closed = [...won, ...voided];
  const open =
    values.length > closed.length ? [{ ...without(column, closed), label: 'Still open' }] : [];
  return { ...split, focus, parts: [focus, ...open, ...lost] };
}

/** The unit and the status among these columns, at most one of each, in that order. */
export function findSplits(columns: readonly Column[], rows: readonly Row[]): Split[] {
  const varied = columns
    .filter(({ type }) => type === 'text')
    .map((column) => ({ column, values: valuesOf(rows, column.id) }))
    .filter(({ values }) => values.length > 1);
  return [byUnit, byStatus].flatMap((read) =>
    varied
      .flatMap(({ column, values }) => read(column, values) ?? [])
      .toSorted((a, b) => Number(!a.focus) - Number(!b.focus))
      .slice(0, 1),
  );
}

export function rowsIn(rows: readonly Row[], parts: Part[]): readonly Row[] {
  return rows.filter(([, cells]) =>
    parts.every(
      ({ filter }) => filter.values.includes(cells[filter.column] ?? null) === (filter.op === 'in'),
    ),
  );
}
