import {
  couldBeDate,
  isIsoDay,
  isIsoTime,
  parseDate,
  parseDateOnRequest,
  type WrittenDate,
} from './date.ts';
import { parseNumber, type WrittenNumber } from '../../model/written-number.ts';
import { parseDuration } from './duration.ts';
import { hasTotalWord } from './labels.ts';
import { plainNumber } from './plain-number.ts';

/**
 * A value's shape is the set of these that hold for it. It depends on no option, so a count of
 * each column's shapes answers every question about types without another pass over the file.
 */
export const Shape = {
  /** A number, with this decimal mark. */
  point: 1 << 0,
  comma: 1 << 1,
  boolean: 1 << 2,
  /** A date, in this order. */
  dmy: 1 << 3,
  mdy: 1 << 4,
  ymd: 1 << 5,
  /** The marks, or the orders, give different values. */
  twoNumbers: 1 << 6,
  twoDates: 1 << 7,
  /** Has a time other than midnight. */
  time: 1 << 8,
  offset: 1 << 9,
  /** Fits that type when it is asked for, but does not suggest it. */
  numberOnRequest: 1 << 10,
  booleanOnRequest: 1 << 11,
  dateOnRequest: 1 << 12,
  /** Stands for a missing value. */
  marker: 1 << 13,
  /** A grouped number that is also a network address: `192.168.100.200`. */
  address: 1 << 14,
  percent: 1 << 15,
  /** Could be a length of time. A `length` is nothing else, and a `shortClock` is like `7:30`. */
  duration: 1 << 16,
  length: 1 << 17,
  shortClock: 1 << 18,
  /** A date with a two-digit year that is still to come. */
  shortFutureYear: 1 << 19,
  /** Text with a word such as "total" in it. */
  totalWord: 1 << 20,
  /** Has `00:00` written out. */
  midnight: 1 << 21,
  /** Like `45m`, which is a length of time only among others. */
  unitLetter: 1 << 22,
} as const;

const NUMBER = Shape.point | Shape.comma;
const DATE = Shape.dmy | Shape.mdy | Shape.ymd;

const MARKERS = new Set([
  ...'n/a na n.a. null nan - -- – — .. \\n #n/a #nv #n/d #n/b'.split(' '),
  ...'#div/0! #value! #ref! #name? #num! #null!'.split(' '),
  // How the accounting format shows nothing.
  ...'$- £- €- -€'.split(' '),
]);

const BOOLEAN_PAIRS =
  'true/false yes/no wahr/falsch vrai/faux verdadero/falso verdadeiro/falso vero/falso waar/onwaar ja/nein oui/non';

function booleans(pairs: string): Map<string, boolean> {
  const words = pairs.split(/[ /]/);
  return new Map(words.map((word, index) => [word, index % 2 === 0]));
}

const BOOLEANS = booleans(BOOLEAN_PAIRS);
const BOOLEANS_ON_REQUEST = booleans('1/0 y/n t/f on/off');
const LONGEST_WORD = 10;

export function parseBoolean(text: string): boolean | undefined {
  const word = text.toLowerCase();
  return BOOLEANS.get(word) ?? BOOLEANS_ON_REQUEST.get(word);
}

/** How databases write that there is no date, and how a spreadsheet shows day 0. */
const ZERO_DATE =
  /^(?:0000([-/.])00\1(?:00)|00?([-/.])00?\2(?:00|0000)|00?[/.]0?1[/.]1900|0?1\/0?0\/1900|1900-01-00)(?:[T ]00?:00(?::00(?:\.0+)?)?Z?)?$/;

export function isMarker(text: string): boolean {
  if (ZERO_DATE.test(text)) return true;
  return text.length < 20 && MARKERS.has(text.toLowerCase().replaceAll(' ', ''));
}

function wordShape(text: string): number {
  if (text.length <= LONGEST_WORD) {
    const word = text.toLowerCase();
    if (BOOLEANS.has(word)) return Shape.boolean;
    if (BOOLEANS_ON_REQUEST.has(word)) return Shape.boolean | Shape.booleanOnRequest;
  }
  return textShape(text);
}

function textShape(text: string): number {
  if (isMarker(text)) return Shape.marker;
  return hasTotalWord(text) ? Shape.totalWord : 0;
}

const DURATION_SHAPES = {
  time: Shape.duration,
  length: Shape.duration | Shape.length,
  letter: Shape.duration | Shape.unitLetter,
  short: Shape.duration | Shape.shortClock,
};

function otherUses(value: number): number {
  if (value === 0 || value === 1) return Shape.boolean | Shape.booleanOnRequest;
  return couldBeDate(value) ? DATE | Shape.dateOnRequest : 0;
}

function decimalShape(value: number): number {
  return Shape.point | (couldBeDate(value) ? DATE | Shape.dateOnRequest : 0);
}

const ADDRESS = /^\d{1,3}(?:\.(?:1\d\d|2[0-4]\d|25[0-5])){3}$/;

function numberShape({ point, comma, codeLike, unit }: WrittenNumber): number {
  return (
    (point === undefined ? 0 : Shape.point) |
    (comma === undefined ? 0 : Shape.comma) |
    (point !== undefined && comma !== undefined && point !== comma ? Shape.twoNumbers : 0) |
    (unit === '%' ? Shape.percent : 0) |
    (codeLike ? Shape.numberOnRequest : 0)
  );
}

function dateShape({ days, time, offset, zone, shortYear, hasClock }: WrittenDate): number {
  const { dmy, mdy, ymd } = days;
  const isFuture = shortYear && Date.parse(dmy ?? mdy ?? ymd ?? '') > Date.now();
  return (
    (isFuture ? Shape.shortFutureYear : 0) |
    (dmy ? Shape.dmy : 0) |
    (mdy ? Shape.mdy : 0) |
    (ymd ? Shape.ymd : 0) |
    (dmy && mdy && dmy !== mdy ? Shape.twoDates : 0) |
    (time === 0 ? 0 : Shape.time) |
    (time === 0 && hasClock ? Shape.midnight : 0) |
    (offset === undefined && !zone ? 0 : Shape.offset)
  );
}

/** Keys such as `ORD-10042`, which are worth dismissing quickly. */
const CODE = /^[A-Za-z]+[-_]\d{5,}$/;

/** Takes trimmed text. `onNumber` is told of numbers that have more to them than digits. */
export function shapeOf(
  value: string | number | boolean,
  onNumber?: (number: WrittenNumber) => void,
): number {
  if (typeof value === 'boolean') return Shape.boolean;
  if (typeof value === 'number') return NUMBER | otherUses(value);
  const plain = plainNumber(value);
  if (plain !== undefined) return value.includes('.') ? decimalShape(plain) : shapeOf(plain);
  if (CODE.test(value)) return 0;
  if (isIsoDay(value)) return DATE;
  if (isIsoTime(value) && !value.includes('00:00:00'))
    return DATE | Shape.time | (value.endsWith('Z') ? Shape.offset : 0);
  if (!/[\d０-９]/.test(value) || value.startsWith('#')) return wordShape(value);

  const number = parseNumber(value);
  if (number) {
    onNumber?.(number);
    return numberShape(number) | (ADDRESS.test(value) ? Shape.address : 0);
  }
  const date = parseDate(value);
  if (date) return dateShape(date) & DATE ? dateShape(date) : textShape(value);
  const duration = parseDuration(value);
  if (duration) return DURATION_SHAPES[duration.form];
  return parseDateOnRequest(value) ? DATE | Shape.dateOnRequest : textShape(value);
}

/** What a value looks like on its own. */
export function kindOf(shape: number): 'number' | 'date' | 'boolean' | 'marker' | 'text' {
  if (shape & NUMBER) return 'number';
  if (shape & (Shape.dmy | Shape.mdy) && !(shape & Shape.dateOnRequest)) return 'date';
  if (shape & Shape.boolean && !(shape & Shape.booleanOnRequest)) return 'boolean';
  return shape & Shape.marker ? 'marker' : 'text';
}
