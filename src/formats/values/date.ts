import { DAY, isKnownZone, MINUTE } from '../../model/zone.ts';
import type { DateOrder } from '../options.ts';
import { withPlainClock } from './clock-words.ts';
import { monthNamed } from './months.ts';
import { inAsciiDigits } from '../../model/written-number.ts';

/** The day under each order in which it exists, as `YYYY-MM-DD`. */
type Days = Partial<Record<DateOrder, string>>;

export interface WrittenDate {
  days: Days;
  /** Milliseconds since midnight. */
  time: number;
  /** Milliseconds ahead of UTC, if it says. */
  offset?: number;
  /** The zone that it names in place of an offset. */
  zone?: string;
  shortYear?: boolean;
  /** Whether a time is written, if only midnight. */
  hasClock?: boolean;
}

/** Day 0 of a workbook, for days from March 1900, after the leap day that Excel imagines. */
export const EXCEL_EPOCH = Date.UTC(1899, 11, 30);

const MONTH_LENGTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

function dayOf(
  yearText = '',
  month: string | number = 0,
  day: string | number = 0,
): string | undefined {
  const short = Number(yearText);
  const year = yearText.length > 2 ? short : short + (short < 50 ? 2000 : 1900);
  const [m, d] = [Number(month), Number(day)];
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const length = m === 2 && !leap ? 28 : (MONTH_LENGTHS[m - 1] ?? 0);
  if (year < 1 || d < 1 || d > length) return undefined;
  return `${String(year).padStart(4, '0')}-${m < 10 ? '0' : ''}${m}-${d < 10 ? '0' : ''}${d}`;
}

function inEveryOrder(day: string | undefined): Days | undefined {
  return day === undefined ? undefined : { dmy: day, mdy: day, ymd: day };
}

const YEAR_FIRST =
  /^([12]\d{3}|\d{4}(?=-\d\d-\d\d$))(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?|[年년] ?(\d\d?)[月월] ?(\d\d?)[日일])$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?([12]\d{3}|\d\d)$/;

function numericDays(text: string): Days | undefined {
  const first = YEAR_FIRST.exec(text);
  if (first) return inEveryOrder(dayOf(first[1], first[3] ?? first[5], first[4] ?? first[6]));

  const [, a, mark, b, c] = YEAR_LAST.exec(text) ?? [];
  if (!a || !b || !c) return undefined;
  const shortYear = c.length === 2;
  // 1.2.10 is a version and 1-2-10 a code; only slashes are written so briefly.
  if (shortYear && mark !== '/' && a.length + b.length < 4) return undefined;
  const ymd = shortYear && a.length === 2 ? dayOf(a, b, c) : undefined;
  return { dmy: dayOf(c, b, a), mdy: dayOf(c, a, b), ymd };
}

const WEEKDAY =
  /^(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|day|sday|nesday|rsday|urday)?\.?,?|(?:mo|di|mi|do|fr|sa|so)\.?,|\p{L}+(?:tag|woch|dag),|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche) /iu;
const DAY_NUMBER = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?`;
const MONTH = String.raw`(?<month>\p{L}{3,12})\.?`;
const YEAR = String.raw`(?<year>\d{4}|\d\d)`;
const NAMED = [
  `^${DAY_NUMBER}(?:[-/ ]| de | of )?${MONTH}(?:[-/ ]|, | de )?${YEAR}$`,
  `^${MONTH}[-/ ]${DAY_NUMBER}(?:[-/ ]|, ?)${YEAR}$`,
  String.raw`^(?<year>\d{4})[-/ ]${MONTH}[-/ ]${DAY_NUMBER}$`,
].map((pattern) => new RegExp(pattern, 'u'));

function namedDays(text: string): Days | undefined {
  for (const pattern of NAMED) {
    const parts = pattern.exec(text)?.groups;
    if (parts?.month) return inEveryOrder(dayOf(parts.year, monthNamed(parts.month), parts.day));
  }
  return undefined;
}

const TIME =
  /(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?: ?([ap])\.?m\.?)? ?(Z|UTC|GMT)? ?(?:([-+])(\d\d?)(?::?(\d\d))?)?(?: UTC| \([\w ]+\)|\[[\w/]+\])?$/i;

function clockOf(match: RegExpExecArray): Omit<WrittenDate, 'days'> | undefined {
  const [, hour, minute, second = 0, fraction = '', half, utc, sign, hours, minutes = 0] = match;
  let h = Number(hour);
  const endOfDay = h === 24 && Number(minute) + Number(second) === 0;
  if ((h > (half ? 12 : 23) && !endOfDay) || Number(minute) > 59 || Number(second) > 59) return;
  if (half) h = (h % 12) + (half.toLowerCase() === 'p' ? 12 : 0);
  const milliseconds = Number(fraction.slice(0, 3).padEnd(3, '0'));
  const time = (h * 60 + Number(minute)) * MINUTE + Number(second) * 1000 + milliseconds;
  if (!sign) return { time, offset: utc ? 0 : undefined };
  if (Number(hours) > 14 || Number(minutes) > 59) return undefined;
  return {
    time,
    offset: (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE,
  };
}

const LONGEST_DATE = 80;

const ZONE_NAME = /(?<=\d|[AP]M) ?[ [(]([A-Z][a-z]+(?:\/[A-Z][\w-]+)+)[\])]?$/;

function parsePlainDate(text: string): WrittenDate | undefined {
  const match = text.includes(':') ? TIME.exec(text) : null;
  const clock = match ? clockOf(match) : { time: 0 };
  const rest = (match ? text.slice(0, match.index) : text).replace(WEEKDAY, '');
  const days = numericDays(rest) ?? namedDays(rest);
  const shortYear = !/\d{4}/.test(rest);
  return (
    days &&
    clock && { days, time: clock.time, offset: clock.offset, shortYear, hasClock: match !== null }
  );
}

export function parseDate(written: string): WrittenDate | undefined {
  if (written.length < 6 || written.length > LONGEST_DATE) return undefined;
  const text = inAsciiDigits(written).replace(/\s+/g, ' ');
  if (!text.includes(':')) return parsePlainDate(text);
  const plain = /[)\]]$/.test(text) ? undefined : parsePlainDate(text);
  if (plain) return plain;

  const [named = '', zone] = ZONE_NAME.exec(text) ?? [];
  const date = parsePlainDate(withPlainClock(text.slice(0, text.length - named.length)));
  if (!date || !zone || date.offset !== undefined) return date;
  return isKnownZone(zone) ? { ...date, zone } : undefined;
}

function atInstant(instant: number, offset?: number): WrittenDate {
  const day = new Date(instant).toISOString().slice(0, 10);
  return { days: { dmy: day, mdy: day, ymd: day }, time: instant - Date.parse(day), offset };
}

/** Excel serials from 1927 to 2118, `20240131`, and Unix times from 2001 to 2065. */
export function couldBeDate(value: number): boolean {
  if (value < 80_000) return value >= 10_000;
  if (value < 1e9) return compactDay(value) !== undefined;
  return value < 3e9 || (value >= 1e12 && value < 3e12);
}

function compactDay(value: number): string | undefined {
  if (value < 19_000_101 || value > 21_001_231 || !Number.isInteger(value)) return undefined;
  const text = String(value);
  return dayOf(text.slice(0, 4), text.slice(4, 6), text.slice(6));
}

/** Spellings that are a date only when someone says that the column holds dates. */
export function parseDateOnRequest(text: string): WrittenDate | undefined {
  const value = /^\d+(?:\.\d+)?$/.test(text) ? Number(text) : NaN;
  if (couldBeDate(value)) {
    if (value < 80_000) return atInstant(EXCEL_EPOCH + Math.round((value * DAY) / 1000) * 1000);
    if (value >= 1e9) return atInstant(Math.round(value < 3e9 ? value * 1000 : value), 0);
    return atInstant(Date.parse(compactDay(value) ?? ''));
  }
  const month = /^(?:(\d{4})[-/](\d\d)|(\d\d?)\/(\d{4})|(\p{L}{3,12})\.?[- ](\d{4}))$/u.exec(text);
  if (!month) return undefined;
  const number = month[5] ? monthNamed(month[5]) : (month[2] ?? month[3]);
  const days = inEveryOrder(dayOf(month[1] ?? month[4] ?? month[6], number, 1));
  return days && { days, time: 0 };
}

/** Whether this is a real day, already written as a cell holds it. */
export function isIsoDay(text: string): boolean {
  if (!/^[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])$/.test(text)) return false;
  const day = text.slice(8);
  return day < '29' || dayOf(text.slice(0, 4), text.slice(5, 7), day) !== undefined;
}

const ISO_CLOCK = /^.{10}[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z?$/;

/** Whether this is a real time as programs write it, in UTC or with no offset: the quick case. */
export function isIsoTime(text: string): boolean {
  return ISO_CLOCK.test(text) && isIsoDay(text.slice(0, 10));
}
