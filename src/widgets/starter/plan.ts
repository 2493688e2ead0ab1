import type { TimeUnit } from '../../model/calendar.ts';
import { isTemporal, type Column, type ColumnId } from '../../model/column.ts';
import type { Row } from '../../model/row.ts';
import { findColumn } from '../labels/columns.ts';
import { unitOf } from './cadence.ts';
import { columnRoles, type ColumnRoles } from './column-roles.ts';
import { isRepeated, isRunningTotal, summaryRows, type SummaryRows } from './double-counting.ts';
import { plainName, profile, rowsByValue } from './profile.ts';
import {
  areBudgetLines,
  areUnlikeLines,
  isNameless,
  measureNamedIn,
  quantityOf,
  type Quantity,
} from './quantity.ts';
import { shapeOf, type Shape } from './shape.ts';
import { without, type Part, type Split } from './split.ts';

const MAX_METRICS = 4;
const BARE_QUANTITY = /^(quantity|qty|units)$/;
const STOCK_TAKE = /\b(stock|inventory)\b(?! (movement|sale|order|transaction))/;
const INDICATOR = /^(indicator|series|metric|measure|variable)( name)?$/;

export interface StarterSource {
  /** The dataset's, which may say what a column called "Value" holds. */
  name: string;
  columns: readonly Column[];
  /** The rows that `samplePages` asks for. */
  sample: readonly Row[];
  /** What the dataset is made of parts by. */
  partColumn?: ColumnId | null;
}

/** `latest` treats the measure as a level, which is never added up over time. */
export type Calculation = 'sum' | 'mean' | 'latest';

/** What a person chose in place of the guesses. Null is none; for the measure, a count of rows. */
export interface Wishes {
  measure?: ColumnId | null;
  calculation?: Calculation;
  time?: ColumnId | null;
  breakdown?: ColumnId | null;
}

export type ColumnWish = Exclude<keyof Wishes, 'calculation'>;

export interface Metric {
  column: ColumnId;
  calculation: Calculation;
  /** Whether the values of different things at one time may be added. */
  addsAcross: boolean;
}

/** What a starter board is to show. */
export interface Plan {
  /** Named as titles should name them. */
  columns: readonly Column[];
  roles: ColumnRoles;
  sample: readonly Row[];
  wishes: Wishes;
  /** The main one first. With none, the board counts rows. */
  metrics: Metric[];
  time?: ColumnId;
  /** The time column, if it holds dates that a range can apply to. */
  dateColumn?: ColumnId;
  unit?: TimeUnit;
  /** The main one first. */
  breakdowns: ColumnId[];
  /** As `seriesKeys` gives them. */
  keys?: ColumnId[];
  splits: Split[];
  /** Leaves out rows of totals. */
  withoutTotals: Part[];
}

function leading(wished: ColumnId | null | undefined, guesses: ColumnId[]): ColumnId[] {
  return wished === null ? [] : [...new Set(wished ? [wished, ...guesses] : guesses)];
}

/** What a column such as "Indicator" says in every row. */
function indicatorOf({ columns, sample }: StarterSource): string | undefined {
  const values = columns
    .filter(({ name, type }) => type === 'text' && INDICATOR.test(plainName(name)))
    .map(({ id }) => [...rowsByValue(sample, id).keys()])
    .find(({ length }) => length === 1);
  return values && String(values[0]);
}

/** What periods that were turned into rows hold, by the dataset's name or else by their labels. */
function periodsSubject({ name, columns, sample }: StarterSource): string | undefined {
  if (!columns.some((it) => it.name === 'Period' && isTemporal(it.type))) return undefined;
  const said = measureNamedIn(name);
  const isBudget = columns.some(
    ({ id, type }) =>
      type === 'text' && areBudgetLines([...rowsByValue(sample, id).keys()].map(String)),
  );
  const subject = said ?? (isBudget ? 'Amount' : undefined);
  return columns.some((it) => it.name === subject) ? undefined : subject;
}

/** A title cannot make do with "2024" or "Value" for what it measures. */
function withTellingNames(source: StarterSource, { periods }: ColumnRoles): Column[] {
  const indicator = indicatorOf(source) ?? periodsSubject(source);
  return source.columns.map((column) => {
    if (periods.includes(column.id))
      return { ...column, name: `${indicator ?? 'value'} in ${column.name}` };
    return indicator && isNameless({ name: plainName(column.name) })
      ? { ...column, name: indicator }
      : column;
  });
}

/** The words that may say what a column called "Value" holds. */
function subjectOf(source: StarterSource, { groupable }: Shape): string {
  const labelsIn = (id: ColumnId): string[] =>
    [...rowsByValue(source.sample, id).keys()].map(String);
  if (groupable.some((id) => areBudgetLines(labelsIn(id)))) return 'budget';
  const names = groupable.map((id) => findColumn(source.columns, id).name);
  return plainName(
    indicatorOf(source) ?? (names.length > 0 ? [source.name, ...names].join(' ') : ''),
  );
}

/** What a column holds, where the table around it knows better than its name. */
function quantityIn(source: StarterSource, shape: Shape, id: ColumnId, time?: ColumnId): Quantity {
  const { rows, keys } = shape;
  const it = profile(findColumn(source.columns, id), rows);
  const named = quantityOf(it, subjectOf(source, shape));
  if (!keys || !time || (named !== 'flow' && named !== 'money')) return named;

  if (keys.some((key) => areUnlikeLines([...rowsByValue(rows, key).keys()].map(String))))
    return 'reading';
  const isStockTake = BARE_QUANTITY.test(it.name) && STOCK_TAKE.test(plainName(source.name));
  return isStockTake || isRunningTotal(rows, it, keys, time) ? 'stock' : named;
}

/** A sum needs evidence, since an average is at worst dull and a wrong sum is a wrong number. */
function calculationFor(quantity: Quantity, shape: Shape, { labels }: ColumnRoles): Calculation {
  const hasSeries = Boolean(shape.keys?.length);
  if (quantity === 'flow' || (['rainfall', 'money'].includes(quantity) && !hasSeries)) return 'sum';
  if (shape.keys) return quantity === 'score' && !hasSeries ? 'mean' : 'latest';
  if (shape.hasUnreadPeriods) return 'mean';
  return quantity === 'count' || (quantity === 'stock' && labels.length > 0) ? 'sum' : 'mean';
}

function withoutTotals({ column, values, areGroups }: SummaryRows): Part {
  const part = without(column, values);
  if (areGroups) return { ...part, label: 'countries only' };
  return values.length > 1 ? { ...part, label: 'excluding totals' } : part;
}

/** One part's rows look like a single series, but others' are to join them. */
function withPartsToCome(shape: Shape, { partColumn, sample }: StarterSource): Shape {
  if (!partColumn || rowsByValue(sample, partColumn).size !== 1) return shape;
  const { keys, groupable } = shape;
  return { ...shape, keys: keys && [...keys, partColumn], groupable: [...groupable, partColumn] };
}

export function planBoard(source: StarterSource, asked: Wishes = {}): Plan {
  const { columns, sample } = source;
  const roles = columnRoles(columns, sample);
  const wishes = stillPossible(asked, source, roles);
  const [time] = leading(wishes.time, roles.times);
  const timeColumn = findColumn(columns, time);
  // A level is one whether or not the board shows its dates.
  const shapedBy = time ?? roles.times[0];
  const shape = withPartsToCome(shapeOf(columns, sample, roles, shapedBy), source);
  const { rows, keys, things, groupable } = shape;

  const numbers = roles.measures.map(({ column }) => column).filter((id) => !keys?.includes(id));
  const candidates = leading(wishes.measure, numbers).slice(0, MAX_METRICS);
  const repeated = candidates.filter((id) =>
    isRepeated(
      rows,
      things.filter((it) => it !== id),
      id,
      shapedBy,
    ),
  );
  const measured = leading(wishes.measure, [
    ...candidates.filter((id) => !repeated.includes(id)),
    ...repeated,
  ]);
  const totals = measured[0] ? summaryRows(rows, groupable, measured[0]) : undefined;
  const metrics = measured.map((column, index): Metric => {
    const countsTwice = totals?.areExact === false || repeated.includes(column);
    const quantity = countsTwice ? 'reading' : quantityIn(source, shape, column, shapedBy);
    const calculation =
      (index === 0 && wishes.calculation) || calculationFor(quantity, shape, roles);
    return {
      column,
      calculation: calculation === 'latest' && !time ? 'mean' : calculation,
      addsAcross: ['flow', 'stock', 'count'].includes(quantity),
    };
  });

  const series = metrics[0]?.calculation === 'latest' ? (keys ?? []) : [];
  return {
    columns: withTellingNames(source, roles),
    roles,
    sample,
    wishes,
    metrics,
    time,
    dateColumn: isTemporal(timeColumn.type) ? time : undefined,
    unit: unitOf(timeColumn, rows),
    breakdowns: leading(wishes.breakdown, [...series, ...groupable]),
    keys,
    // Rows can be counted whatever their units.
    splits: shape.splits.filter(({ isUnit }) => !isUnit || metrics.length > 0),
    withoutTotals: totals?.areExact || totals?.areGroups ? [withoutTotals(totals)] : [],
  };
}

/** What a person may choose for each wish. */
export function choosableColumns(
  { columns }: Pick<StarterSource, 'columns'>,
  { times }: ColumnRoles,
): Record<ColumnWish, Column[]> {
  return {
    measure: columns.filter(({ type }) => type === 'number'),
    time: columns.filter(({ id, type }) => isTemporal(type) || times.includes(id)),
    breakdown: columns.filter(({ type }) => !isTemporal(type)),
  };
}

/** Drops the wishes for columns that have since been left out or given another type. */
function stillPossible(wishes: Wishes, source: StarterSource, roles: ColumnRoles): Wishes {
  const choosable = choosableColumns(source, roles);
  const kept = (wish: ColumnWish): Wishes[ColumnWish] =>
    wishes[wish] && choosable[wish].find(({ id }) => id === wishes[wish])?.id;
  const measure = kept('measure');
  return {
    measure,
    calculation: measure === wishes.measure ? wishes.calculation : undefined,
    time: kept('time'),
    breakdown: kept('breakdown'),
  };
}
