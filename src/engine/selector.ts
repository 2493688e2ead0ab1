import type { ColumnId } from '../model/column.ts';
import { placeInCycle } from '../model/cycle.ts';
import type { Condition, Filter } from '../model/filter.ts';
import { matchKey } from '../model/match-key.ts';
import { instantOf, isDateCell, resolveRange, spanFor, type Span } from '../model/period.ts';
import type { Cell } from '../model/row.ts';
import { Timeline } from '../model/timeline.ts';
import { Zone } from '../model/zone.ts';
import { keepAlike } from './alike.ts';
import type { Slots } from './arrays.ts';
import { compareCodePoints } from './order/text-order.ts';
import { keepBetween, without } from './passes.ts';
import { TIMES, type Scope } from './scope.ts';
import type { Vector } from './store/vector.ts';
import { keepContaining, keepValues } from './text-search.ts';

/** Keeps the rows that meet a filter, in their order. It runs a column at a time. */
export type Selector = (slots: Slots) => Slots;

type Inequality = 'gt' | 'gte' | 'lt' | 'lte';
/** The least and greatest stored values that equal a filter's value. */
type Bounds = [low: number, high: number];

export const everything: Selector = (slots) => slots;
const nothing: Selector = () => new Uint32Array(0);

function not(selector: Selector): Selector {
  return (slots) => without(slots, selector(slots));
}

export function every(selectors: Selector[]): Selector {
  return (slots) => selectors.reduce((kept, selector) => selector(kept), slots);
}

export function some(selectors: Selector[]): Selector {
  return not(every(selectors.map(not)));
}

function where(vector: Vector, test: (value: number) => boolean): Selector {
  return (slots) => keepAlike(slots, vector, (slot) => test(vector.at(slot)));
}

/** Both ends are included, unless one of them is `except`. */
function between(vector: Vector, low: number, high: number, except = NaN): Selector {
  return (slots) => keepBetween(slots, vector.values, vector.placesOf(slots), low, high, except);
}

export function notBlank(vector: Vector): Selector {
  return between(vector, -Infinity, Infinity);
}

export function during(vector: Vector, { start, end }: Span): Selector {
  return between(vector, start, end, end);
}

export function filterSelector(filter: Filter | undefined, scope: Scope): Selector {
  if (!filter) return everything;
  if ('op' in filter) return conditionSelector(filter, scope);
  const parts = ('all' in filter ? filter.all : filter.any).map((it) => filterSelector(it, scope));
  return 'all' in filter || parts.length === 0 ? every(parts) : some(parts);
}

function conditionSelector(condition: Condition, scope: Scope): Selector {
  const { column } = condition;
  const isOfTime = condition.op === 'within' || condition.op === 'falls-on';
  const vector = scope.vector(column, isOfTime ? TIMES : undefined);
  switch (condition.op) {
    case 'blank':
      return not(notBlank(vector));
    case 'not-blank':
      return notBlank(vector);
    case 'within': {
      const range = scope.range(column, condition.range);
      return during(vector, spanFor(vector.type, range, scope.clock.timeZone));
    }
    case 'falls-on': {
      const { zone } = Timeline.of(vector.type, scope.clock);
      const { cycle, places } = condition;
      const isListed = (time: number): boolean =>
        places.includes(placeInCycle(zone.toWall(time), cycle));
      return every([notBlank(vector), where(vector, isListed)]);
    }
    case 'in':
      return condition.isLoose && vector.dictionary
        ? matchingOneOf(vector, condition.values)
        : oneOf(column, condition.values, scope);
    case 'not-in':
      return not(conditionSelector({ ...condition, op: 'in' }, scope));
    case 'is':
      if (condition.value === null) return nothing;
      return conditionSelector({ ...condition, op: 'in', values: [condition.value] }, scope);
    case 'is-not':
      return not(conditionSelector({ ...condition, op: 'is' }, scope));
    case 'contains':
      return containing(vector, condition.value, 'anywhere');
    case 'not-contains':
      return not(containing(vector, condition.value, 'anywhere'));
    case 'starts-with':
      return containing(vector, condition.value, 'start');
    default:
      return inequality(column, condition.op, condition.value, scope);
  }
}

function containing(vector: Vector, value: Cell, place: 'anywhere' | 'start'): Selector {
  if (value === null) return nothing;
  return (slots) => keepContaining(slots, vector, String(value), place);
}

function oneOf(column: ColumnId, cells: Cell[], scope: Scope): Selector {
  const vector = scope.vector(column);
  const filled = cells.filter((cell) => cell !== null);
  const blank = filled.length < cells.length ? [NaN] : [];
  const { dictionary } = vector;
  if (dictionary) {
    const texts = filled.map((cell) => textFor(column, cell, scope));
    // Codes come and go with the rows, so they are looked up for each pass.
    return (slots) => among(vector, [...blank, ...texts.map((it) => dictionary.find(it))])(slots);
  }
  const bounds = filled.map((cell) => boundsFor(column, cell, scope));
  const exact = bounds.filter(([low, high]) => low === high).map(([low]) => low);
  const days = bounds
    .filter(([low, high]) => low < high)
    .map(([start, high]) => during(vector, { start, end: high + 1 }));
  const listed = among(vector, [...blank, ...exact]);
  return days.length === 0 ? listed : some([listed, ...days]);
}

function matchingOneOf(vector: Vector, cells: Cell[]): Selector {
  const keys = new Set(cells.map(matchKey));
  const filled: Selector = (slots) =>
    keepValues(slots, vector, (code) => keys.has(matchKey(vector.decode(code))));
  return keys.has(null) ? some([filled, not(notBlank(vector))]) : filled;
}

function among(vector: Vector, values: number[]): Selector {
  const [only = NaN] = values;
  if (values.length === 1 && !Number.isNaN(only)) return between(vector, only, only);
  const listed = new Set(values);
  return where(vector, (value) => listed.has(value));
}

/** What `between` takes to keep the values on one side of some bounds. */
function beyond(op: Inequality, [low, high]: Bounds): [low: number, high: number, except: number] {
  switch (op) {
    case 'gt':
      return [high, Infinity, high];
    case 'gte':
      return [low, Infinity, NaN];
    case 'lt':
      return [-Infinity, low, low];
    case 'lte':
      return [-Infinity, high, NaN];
  }
}

function inequality(column: ColumnId, op: Inequality, cell: Cell, scope: Scope): Selector {
  if (cell === null) return nothing;
  const vector = scope.vector(column);
  const { dictionary } = vector;
  if (!dictionary) return between(vector, ...beyond(op, boundsFor(column, cell, scope)));
  const text = textFor(column, cell, scope);
  const [low, high, except] = beyond(op, [0, 0]);
  const passes = (order: number): boolean => order >= low && order <= high && order !== except;
  return (slots) =>
    keepValues(slots, vector, (code) => passes(compareCodePoints(dictionary.text(code), text)));
}

function mismatch(column: ColumnId, cell: Cell, scope: Scope): Error {
  return scope.wrongType(column, `so it cannot be compared with ${JSON.stringify(cell)}`);
}

function textFor(column: ColumnId, cell: Cell, scope: Scope): string {
  if (typeof cell !== 'string') throw mismatch(column, cell, scope);
  return cell;
}

/** Against times, a date stands for its whole day; against dates, a time stands for its day. */
function boundsFor(column: ColumnId, cell: Cell, scope: Scope): Bounds {
  const vector = scope.vector(column);
  if (!TIMES.includes(vector.type) || typeof cell !== 'string') {
    const value = vector.encode(cell);
    if (Number.isNaN(value)) throw mismatch(column, cell, scope);
    return [value, value];
  }

  const { clock } = scope;
  const start = instantOf(cell, Zone.named(clock.timeZone));
  if (Number.isNaN(start)) throw mismatch(column, cell, scope);
  const day = isDateCell(cell) && resolveRange({ kind: 'between', from: cell, to: cell }, clock);
  const span = spanFor(vector.type, day || { start, end: start + 1 }, clock.timeZone);
  return [span.start, vector.type === 'date' ? span.start : span.end - 1];
}
