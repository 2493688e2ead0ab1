import { isTemporal, type ColumnType } from '../../model/column.ts';
import { quote } from '../errors.ts';
import type { DateOrder, NumberStyle, ReadOptions } from '../options.ts';
import type { Conversion, Question, TableColumn, Values } from '../types.ts';
import { parseDate, parseDateOnRequest } from '../values/date.ts';
import type { ShortClock } from '../values/duration.ts';
import { parseNumber } from '../../model/written-number.ts';
import { Shape } from '../values/shape.ts';
import type { Profile } from './profile.ts';

/** How a column spells numbers and dates. */
export interface Spelling {
  numberStyle: NumberStyle;
  dateOrder: DateOrder;
  /** Set when its numbers are lengths of time. */
  durations?: ShortClock;
}

type Preferences = Pick<ReadOptions, 'numberStyle' | 'dateOrder'>;

const NONE: Values = { count: 0, examples: [] };
/** The share of values that must fit for a type to be worth offering. */
const NEARLY = 0.75;

/** The one of two spellings that more values fit. */
function better<T extends NumberStyle | DateOrder>(profile: Profile, a: T, b: T): T | undefined {
  const fitting = (name: T): number => profile.where((shape) => shape & Shape[name]).count;
  const lead = fitting(a) - fitting(b);
  if (lead === 0) return undefined;
  return lead > 0 ? a : b;
}

/** What a column's own values prove. */
export function evidenceIn(profile: Profile): Partial<Spelling> {
  return {
    numberStyle: better(profile, 'point', 'comma'),
    dateOrder: better(profile, 'dmy', 'mdy'),
  };
}

export function spellingOf(profile: Profile, { numberStyle, dateOrder }: Preferences): Spelling {
  const evidence = evidenceIn(profile);
  // 24/03/09 reads well day first, so no value can prove that the year comes first.
  const yearFirst =
    dateOrder === 'ymd' &&
    profile.where((shape) => shape & (Shape.dmy | Shape.mdy) && !(shape & Shape.ymd)).count === 0;
  const order = dateOrder === 'ymd' ? undefined : dateOrder;
  return {
    numberStyle: evidence.numberStyle ?? numberStyle ?? 'point',
    dateOrder: yearFirst ? 'ymd' : (evidence.dateOrder ?? order ?? 'dmy'),
  };
}

/** The shape that a value needs to fit a type, and the one with which it fits only on request. */
function needs(type: Exclude<ColumnType, 'text'>, spelling: Spelling): [number, number] {
  if (type === 'number' && spelling.durations) return [Shape.duration, 0];
  if (type === 'number') return [Shape[spelling.numberStyle], Shape.numberOnRequest];
  if (type === 'boolean') return [Shape.boolean, Shape.booleanOnRequest];
  return [Shape[spelling.dateOrder], Shape.dateOnRequest];
}

/** When `strict`, a time of day does not fit a date rather than being dropped. */
export function misfitTest(
  type: ColumnType,
  spelling: Spelling,
  strict = false,
): (shape: number) => boolean {
  if (type === 'text') return () => false;
  const [needed] = needs(type, spelling);
  const barred = strict && type === 'date' ? Shape.time : 0;
  return (shape) => shape !== Shape.marker && (!(shape & needed) || Boolean(shape & barred));
}

export function conversionTo(
  type: ColumnType,
  profile: Profile,
  spelling: Spelling,
  strict = false,
): Conversion {
  if (type === 'text') return { misfits: NONE, lossy: NONE };
  const lost = { number: Shape.numberOnRequest, date: Shape.time, datetime: 0, boolean: 0 }[type];
  const isMisfit = misfitTest(type, spelling, strict);
  return {
    misfits: profile.where(isMisfit),
    lossy: profile.where((shape) => !isMisfit(shape) && shape & lost),
  };
}

const DATE_NAME =
  /(?<!\p{Ll})(?:dates?|datum|fecha|data|day|when|time|timestamp|created|updated)(?!\p{L})|_at$/iu;

/** Excel serials and Unix times look like any other number, so they are only ever offered. */
export function datesInDisguise(name: string, profile: Profile): TableColumn['nearly'] {
  const others = profile.where((shape) => !(shape & (Shape.dateOnRequest | Shape.marker)));
  if (others.count > 0 || !DATE_NAME.test(name)) return undefined;
  const { examples } = profile.where((shape) => shape & Shape.dateOnRequest);
  const timed = examples.some(({ value }) => parseDateOnRequest(value)?.time);
  return { type: timed ? 'datetime' : 'date', misfits: NONE };
}

export function inferType(
  profile: Profile,
  spelling: Spelling,
): Pick<TableColumn, 'type' | 'nearly'> {
  const present = profile.where((shape) => shape !== Shape.marker).count;
  const timed = profile.where((shape) => shape & (Shape.time | Shape.offset)).count > 0;
  const addresses = profile.where((shape) => shape & Shape.address).count;
  if (addresses > 0 && addresses === present) return { type: 'text' };

  for (const type of ['number', 'boolean', timed ? 'datetime' : 'date'] as const) {
    const [needed, onRequest] = needs(type, spelling);
    const fitting = profile.where((shape) => shape & needed && !(shape & onRequest)).count;
    if (fitting === 0) continue;
    if (fitting === present) return { type };

    const { misfits, lossy } = conversionTo(type, profile, spelling);
    const few = fitting >= present * NEARLY || (misfits.count === 1 && fitting > present / 2);
    if (few && misfits.count > 0 && lossy.count === 0) {
      return { type: 'text', nearly: { type, misfits } };
    }
  }
  return { type: 'text' };
}

/** One program wrote the whole file, so its number columns vouch for each other's decimal mark. */
export function sharedNumberStyle(profiles: Profile[]): NumberStyle | undefined {
  const styles = new Set(
    profiles
      .filter((profile) => inferType(profile, spellingOf(profile, {})).type === 'number')
      .flatMap((profile) => evidenceIn(profile).numberStyle ?? []),
  );
  return styles.size === 1 ? [...styles][0] : undefined;
}

function dayLabel(day: string | undefined): string {
  return new Date(day ?? 0).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}

const DATE_ORDER_NAMES = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

/** `24-01-15, 24-01-16, 24-01-17` is as likely three days running as one day in three years. */
function mayBeYearFirst(profile: Profile): Values {
  const dates = profile.where((shape) => shape & Shape.ymd && !(shape & Shape.mdy));
  if (dates.count < profile.where((shape) => shape !== Shape.marker).count) return NONE;
  const days = dates.examples.map(({ value }) => parseDate(value)?.days);
  const years = (order: DateOrder): Set<string | undefined> =>
    new Set(days.map((day) => day?.[order]?.slice(0, 4)));
  // The ends of months and years, such as 31/12/23, do repeat year after year.
  const [year = '', ...others] = years('ymd');
  return others.length === 0 && year < '2030' && years('dmy').size > 2 ? dates : NONE;
}

function choicesFor(option: keyof Preferences, value: string): Question['choices'] {
  if (option === 'numberStyle') {
    const number = parseNumber(value);
    return [
      { value: 'point', label: `${number?.point} (decimal point)` },
      { value: 'comma', label: `${number?.comma} (decimal comma)` },
    ];
  }
  const days = parseDate(value)?.days;
  return (['dmy', days?.mdy ? 'mdy' : 'ymd'] as const).map((order) => ({
    value: order,
    label: `${dayLabel(days?.[order])} (${DATE_ORDER_NAMES[order]})`,
  }));
}

export function questionAbout(
  { name, type }: Pick<TableColumn, 'name' | 'type'>,
  profile: Profile,
  preferences: Preferences,
): Question | undefined {
  if (type !== 'number' && !isTemporal(type)) return undefined;
  const option = type === 'number' ? 'numberStyle' : 'dateOrder';
  const answered =
    preferences[option] === 'ymd'
      ? spellingOf(profile, preferences).dateOrder === 'ymd'
      : preferences[option];
  if (answered) return undefined;

  const twoWays = type === 'number' ? Shape.twoNumbers : Shape.twoDates;
  const doubtful = evidenceIn(profile)[option]
    ? mayBeYearFirst(profile)
    : profile.where((shape) => shape & twoWays);
  const [example] = doubtful.examples;
  if (!example) return undefined;
  const choices = choicesFor(option, example.value);
  const message =
    `${quote(example.value)} in column ${quote(name)} on line ${example.line} is ambiguous: ` +
    `it could be ${choices.map(({ label }) => label).join(' or ')}.`;
  return { option, message, choices, column: name, ...example };
}
