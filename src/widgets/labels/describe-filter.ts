import { isTemporal, type Column } from '../../model/column.ts';
import type { Condition, DateRange, Filter } from '../../model/filter.ts';
import { formatCell, formatCount, formatNumber } from '../../model/format.ts';
import type { Cell } from '../../model/row.ts';
import { numberStyleOf, readTypedNumber, writeTypedNumber } from '../../model/typed-number.ts';
import { findColumn } from './columns.ts';
import { formatBucket } from './format-bucket.ts';
import { CYCLE_NAMES, formatPlace } from './format-cycle.ts';

export const BLANK_LABEL = '(blank)';
const VALUES_NAMED = 3;

const OPERATORS: Record<Condition['op'], string> = {
  is: 'is',
  'is-not': 'is not',
  contains: 'contains',
  'not-contains': 'does not contain',
  'starts-with': 'starts with',
  gt: '>',
  gte: '≥',
  lt: '<',
  lte: '≤',
  in: 'is any of',
  'not-in': 'is none of',
  blank: 'is blank',
  'not-blank': 'is not blank',
  within: 'is in',
  'falls-on': 'falls on',
};
const TIME_OPERATORS: Partial<typeof OPERATORS> = {
  gt: 'is after',
  gte: 'is on or after',
  lt: 'is before',
  lte: 'is on or before',
};

export function describeOperator(op: Condition['op'], column: Pick<Column, 'type'>): string {
  return (isTemporal(column.type) ? TIME_OPERATORS[op] : undefined) ?? OPERATORS[op];
}

export function describeRange(range: DateRange, timeZone: string): string {
  switch (range.kind) {
    case 'this':
      return range.unit === 'day' ? 'Today' : `This ${range.unit}`;
    case 'previous':
      return range.unit === 'day' ? 'Yesterday' : `Last ${range.unit}`;
    case 'last':
      return `Last ${formatCount(range.count, range.unit)}`;
    case 'next':
      return `Next ${formatCount(range.count, range.unit)}`;
    case 'this-fiscal':
      return `This fiscal ${range.unit}`;
    case 'previous-fiscal':
      return `Last fiscal ${range.unit}`;
    case 'bucket':
      return formatBucket(range.start, range.unit, timeZone);
    case 'between': {
      const days = new Set([range.from, range.to]);
      return [...days].map((day) => formatBucket(day, 'day', timeZone)).join(' – ');
    }
  }
}

/** "Region is East and (Units > 5 or Note is blank)". A filter with no conditions gives ''. */
export function describeFilter(
  filter: Filter,
  columns: readonly Column[],
  timeZone: string,
): string {
  function describe(part: Filter): { text: string; isJoined?: boolean } {
    if ('column' in part) {
      return { text: describeCondition(part, findColumn(columns, part.column), timeZone) };
    }
    const members = ('all' in part ? part.all : part.any).map(describe).filter(({ text }) => text);
    if (members.length < 2) return members[0] ?? { text: '' };
    const texts = members.map(({ text, isJoined }) => (isJoined ? `(${text})` : text));
    return { text: texts.join('all' in part ? ' and ' : ' or '), isJoined: true };
  }
  return describe(filter).text;
}

/** In the column's format, unless that would round it to a number that the filter does not mean. */
function formatExactly(value: number, format: Column['format']): string {
  const shown = formatNumber(value, format);
  const read = readTypedNumber(shown, numberStyleOf(), format);
  if (!read.ok || read.value === value) return shown;
  const unit = format?.style === 'duration' ? ' s' : '';
  return writeTypedNumber(value, numberStyleOf(), format) + unit;
}

function describeCondition(condition: Condition, column: Column, timeZone: string): string {
  const show = (cell: Cell): string =>
    typeof cell === 'number'
      ? formatExactly(cell, column.format)
      : formatCell(cell, column, timeZone) || BLANK_LABEL;
  const start = `${column.name} ${describeOperator(condition.op, column)}`;
  if ('range' in condition) return `${column.name}: ${describeRange(condition.range, timeZone)}`;
  if ('cycle' in condition) {
    const places = condition.places.map((place) => formatPlace(place, condition.cycle));
    return `${column.name}, by ${CYCLE_NAMES[condition.cycle]}: ${places.join(', ') || 'none'}`;
  }
  if ('value' in condition) return `${start} ${show(condition.value)}`;
  if (!('values' in condition)) return start;

  const { op, values } = condition;
  const named = values.slice(0, VALUES_NAMED).map(show).join(', ');
  if (values.length === 1) return `${column.name} ${op === 'in' ? 'is' : 'is not'} ${named}`;
  const more = values.length - VALUES_NAMED;
  return more > 0 ? `${start} ${named} and ${more} more` : `${start} ${named || 'nothing'}`;
}
