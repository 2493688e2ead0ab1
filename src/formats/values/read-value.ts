import type { ColumnType } from '../../model/column.ts';
import type { Cell } from '../../model/row.ts';
import type { DateOrder, NumberStyle } from '../options.ts';
import { isIsoDay, isIsoTime, parseDate, parseDateOnRequest } from './date.ts';
import { parseDuration, type ShortClock } from './duration.ts';
import { parseNumber } from '../../model/written-number.ts';
import { plainNumber } from './plain-number.ts';
import { parseBoolean } from './shape.ts';
import { fromWallClock, toWallClock } from './zone.ts';

/** Everything needed to turn one column's text into cells. */
export interface ValueRules {
  type: ColumnType;
  numberStyle: NumberStyle;
  dateOrder: DateOrder;
  timeZone: string;
  durations?: ShortClock;
}

function readNumber(text: string, { numberStyle, durations }: ValueRules): number | undefined {
  if (durations) return parseDuration(text, durations)?.seconds;
  const plain = numberStyle === 'point' ? plainNumber(text) : undefined;
  return plain ?? parseNumber(text)?.[numberStyle];
}

function isoString(instant: number): string | undefined {
  const text = new Date(instant).toISOString();
  return text.length === 24 ? text : undefined;
}

function readMoment(text: string, { type, dateOrder, timeZone }: ValueRules): string | undefined {
  if (type === 'date' && isIsoDay(text)) return text;
  if (type === 'datetime' && isIsoTime(text) && (timeZone === 'UTC' || text.endsWith('Z'))) {
    return `${text.slice(0, 10)}T${text.slice(11, 19)}${text[19] === '.' ? text.slice(19, 23) : '.000'}Z`;
  }
  const date = parseDate(text) ?? parseDateOnRequest(text);
  const day = date?.days[dateOrder];
  if (!date || !day) return undefined;

  const { time, zone } = date;
  const written = Date.parse(day) + time;
  const offset = zone ? written - fromWallClock(written, zone) : date.offset;
  if (type === 'datetime') {
    return isoString(offset === undefined ? fromWallClock(written, timeZone) : written - offset);
  }
  // Programs write a plain day as its midnight in UTC, which must not become the day before.
  if (offset === undefined || time === 0) return day;
  return isoString(toWallClock(written - offset, timeZone))?.slice(0, 10);
}

/** Takes trimmed text that is not empty. Undefined if it does not fit. */
export function readValue(value: string | number | boolean, rules: ValueRules): Cell | undefined {
  switch (rules.type) {
    case 'text':
      return String(value);
    case 'number':
      return typeof value === 'number' ? value : readNumber(String(value), rules);
    case 'boolean':
      return parseBoolean(String(value));
    case 'date':
    case 'datetime':
      return readMoment(String(value), rules);
  }
}

export const TYPE_NOUNS: Record<ColumnType, string> = {
  text: 'text',
  number: 'a number',
  boolean: 'yes or no',
  date: 'a date',
  datetime: 'a date and time',
};
