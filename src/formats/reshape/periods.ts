import type { DateOrder } from '../options.ts';
import { parseDate } from '../values/date.ts';
import { monthNamed } from '../values/months.ts';

/** From the finest. */
const GRAINS = ['day', 'month', 'quarter', 'half', 'year'] as const;

/** What a column's name says of time. */
export interface Period {
  grain: (typeof GRAINS)[number];
  /** Absent from a bare `Jan` or `Q1`. */
  year?: number;
  month: number;
  /** For a day: which it is under each order. */
  days?: Partial<Record<DateOrder, string>>;
  /** The rest of a name such as `Jan Budget`. */
  measure?: string;
}

export interface PeriodColumn extends Period {
  position: number;
}

const YEAR = String.raw`(?:FY ?)?(?<year>(?:1[89]|2[01])\d\d)`;
const SHORT_YEAR = String.raw`(?:FY ?|['’])?(?<year>(?:1[89]|2[01])?\d\d)`;
const PART = String.raw`(?:(?:[QTK]|Qtr\.? ?|Quarter )(?<quarter>[1-4])|H(?<half>[12])|(?<name>\p{L}{3,12})\.?)`;
const PERIODS = [
  String.raw`(?:Y|YR|Year )?${YEAR}(?:[-/–](?<next>(?:\d\d)?\d\d))?年?`,
  String.raw`FY ?(?<year>\d\d)`,
  String.raw`${YEAR}(?:[-/.]| ?M|年)(?<month>\d\d?)月?`,
  String.raw`(?<month>\d\d?)[-/.]${YEAR}`,
  String.raw`(?<month>\d\d?)[月월]`,
  String.raw`(?<quarter>[1-4])Q ?${SHORT_YEAR}`,
  `${PART}(?:[-/ ,]{0,2}${SHORT_YEAR})?`,
  `${YEAR}[-/ ]?${PART}`,
].map((pattern) => new RegExp(`^${pattern}$`, 'iu'));
/** `1960 [YR1960]`, `2024*`, `2024 (p)`. */
const REMARK = /(?: ?\[[^\]]*\]| ?\*+| \([a-z]{1,4}\.?\))$/i;

function periodFrom(parts: Record<string, string | undefined>): Period | undefined {
  const short = Number(parts.year);
  const year = parts.year ? short + (short > 99 ? 0 : short < 50 ? 2000 : 1900) : undefined;
  if (parts.quarter) return { grain: 'quarter', year, month: Number(parts.quarter) * 3 - 2 };
  if (parts.half) return { grain: 'half', year, month: Number(parts.half) * 6 - 5 };
  if (parts.name ?? parts.month) {
    const month = parts.name ? (monthNamed(parts.name) ?? 0) : Number(parts.month);
    return month >= 1 && month <= 12 ? { grain: 'month', year, month } : undefined;
  }
  // `2024/25` is a year, but `2011-12` is taken for a month.
  const { next } = parts;
  const isYear = !next || (Number(next) % 100 === (short + 1) % 100 && Number(next) > 12);
  return isYear ? { grain: 'year', year, month: 1 } : undefined;
}

function periodNamed(heading: string): Period | undefined {
  const text = heading.replace(/\s+/g, ' ').replace(REMARK, '');
  for (const pattern of PERIODS) {
    const parts = pattern.exec(text)?.groups;
    const period = parts && periodFrom(parts);
    if (period) return period;
  }
  const date = parseDate(text);
  const day = date?.days.dmy ?? date?.days.mdy;
  if (!date || !day || date.time !== 0) return undefined;
  return { grain: 'day', year: Number(day.slice(0, 4)), month: 1, days: date.days };
}

/** A period at either end of a name, and the measure that the rest of it names. */
function periodAndMeasure(heading: string): Period | undefined {
  const words = heading.split(/[\s_]+/);
  for (let size = Math.min(words.length - 1, 3); size > 0; size--) {
    for (const start of [0, words.length - size]) {
      const period = periodNamed(words.slice(start, start + size).join(' '));
      const measure = words
        .toSpliced(start, size)
        .join(' ')
        .replace(/^[-–:( ]+|[-–:) ]+$/g, '');
      if (period && measure) return { ...period, measure };
    }
  }
  return undefined;
}

/** Those of the finest grain that has several. A measure counts only if it comes again. */
function seriesIn(columns: PeriodColumn[]): PeriodColumn[] {
  const recurring = (grain: Period['grain']): PeriodColumn[] => {
    const alike = columns.filter((it) => it.grain === grain);
    return alike.filter((it) =>
      alike.some((other) => other !== it && other.measure === it.measure),
    );
  };
  return GRAINS.map(recurring).find((series) => series.length > 1) ?? [];
}

/** The columns that are named for periods. */
export function findPeriods(headings: string[]): PeriodColumn[] {
  // A survey's questions go on past the fourth.
  const isSurvey = headings.some((it) => /^Q ?(?:[5-9]|\d\d)\b/i.test(it));
  const named = (read: typeof periodNamed): PeriodColumn[] =>
    headings.flatMap((heading, position) => {
      const period = heading.length < 60 ? read(heading) : undefined;
      return period && !(isSurvey && period.grain === 'quarter') ? { ...period, position } : [];
    });
  const plain = named(periodNamed);
  const series = seriesIn(plain);
  if (series.length > 0) return series;
  const measured = seriesIn(named(periodAndMeasure));
  return measured.length > 0 || plain.length > 1 ? measured : plain;
}

/** The first day of each. Bare months run on from `year`, into the next after December. */
export function firstDays(columns: PeriodColumn[], year: number, order: DateOrder): string[] {
  const last = new Map<string | undefined, { year: number; month: number }>();
  const isBackwards =
    columns.length > 2 && columns.slice(1).every((it, at) => it.month < columns[at]!.month);
  return columns.map(({ days, month, measure, ...period }) => {
    if (days) return days[order] ?? days.dmy ?? days.mdy ?? '';
    const before = last.get(measure) ?? { year, month: 0 };
    const own = period.year ?? before.year + Number(month <= before.month && !isBackwards);
    last.set(measure, { year: own, month });
    return `${own}-${String(month).padStart(2, '0')}-01`;
  });
}

/** The order that the days themselves show, if only one fits or it makes no difference. */
export function orderOf(columns: PeriodColumn[]): DateOrder | undefined {
  const fitting = (['dmy', 'mdy'] as const).filter((order) =>
    columns.every(({ days }) => !days || days[order]),
  );
  if (fitting.length < 2 || columns.every(({ days }) => days?.dmy === days?.mdy))
    return fitting[0] ?? 'dmy';
  return undefined;
}

/** The year that a title gives to bare months: its only one, or the first of `2025/26`. */
export function yearIn(titles: string[], columns: PeriodColumn[]): number | undefined {
  const crossesYears =
    new Set(firstDays(columns, 2000, 'dmy').map((it) => it.slice(0, 4))).size > 1;
  for (const title of titles) {
    // The day on which a report was printed is not the year that it covers.
    const text = title.replace(/\d{4}-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.]\d{4}/g, '');
    const years = new Set(text.match(/(?<!\d)(?:19|20)\d\d(?!\d)/g));
    const [first] = years;
    if (!first) continue;
    const next = String(Number(first) + 1);
    const spans = years.has(next) || new RegExp(`${first} ?[-/–] ?${next.slice(2)}\\b`).test(text);
    if (crossesYears ? spans : years.size === 1 && !spans) return Number(first);
  }
  return undefined;
}
