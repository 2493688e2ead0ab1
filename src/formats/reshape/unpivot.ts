import { formatCount } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import { quote, tooManyRows } from '../errors.ts';
import { derivedGrid, textOf, type RawCell, type RawRow } from '../grid.ts';
import { nameKey } from '../names.ts';
import { NUMBER_STYLES, type NumberStyle, type ReadOptions } from '../options.ts';
import { positionsIn, sourcesOf, type Frame } from '../table/frame.ts';
import { holdsCodes } from '../table/identifiers.ts';
import { Profile } from '../table/profile.ts';
import { bodyOf } from '../table/scan.ts';
import { holds, numberIn } from '../table/sums.ts';
import { questionAbout, sharedNumberStyle } from '../table/typing.ts';
import type { Notice, Question, Reshaping } from '../types.ts';
import { isSummaryLabel } from '../values/labels.ts';
import { isMarker, Shape } from '../values/shape.ts';
import { findPeriods, firstDays, orderOf, yearIn, type PeriodColumn } from './periods.ts';

export const NO_PERIODS = 'No column is named for a year, a quarter, a month or a date.';
const SAMPLED_ROWS = 500;

function holdsAmounts(...profiles: (Profile | undefined)[]): boolean {
  const count = (test: (shape: number) => boolean | number): number =>
    profiles.reduce((sum, profile) => sum + (profile?.where(test).count ?? 0), 0);
  const amounts = count((shape) => shape & (Shape.point | Shape.comma | Shape.duration));
  return amounts > count((shape) => shape !== Shape.marker) * 0.6;
}

/** The runs of periods that a column might sum: all of them, or those next to it. */
function runsFor(position: number, periods: PeriodColumn[]): number[][] {
  return [...new Set(periods.map(({ measure }) => measure))].flatMap((measure) => {
    const all = periods.filter((it) => it.measure === measure).map((it) => it.position);
    const [before, after] = [all.filter((it) => it < position), all.filter((it) => it > position)];
    const near = [3, 4, 6, 12].flatMap((size) => [before.slice(-size), after.slice(0, size)]);
    return [all, before, ...near].filter((run) => run.length > 1);
  });
}

/** The columns that, on most rows, hold the sum or the mean of periods, and on how many they do. */
function summariesUnder(
  style: NumberStyle,
  frame: Frame,
  others: number[],
  periods: PeriodColumn[],
): { position: number; fitting: number }[] {
  const sample = frame.rows.slice(0, SAMPLED_ROWS).map((index) => frame.grid.row(index) ?? []);
  return others.flatMap((position) => {
    if (!holdsAmounts(frame.profiles[position])) return [];
    const rows = sample.filter((row) => numberIn(row[position], style));
    const isLabelled = isSummaryLabel(frame.headings[position] ?? '');
    const sums = (row: RawRow, run: number[]): boolean => {
      const terms = run.flatMap((at) => numberIn(row[at], style) ?? []);
      const sum = terms.reduce((a, b) => a + b, 0);
      if (holds(row[position], style, sum, terms.length)) return true;
      return isLabelled && holds(row[position], style, sum / terms.length, 1);
    };
    const fitting = Math.max(
      0,
      ...runsFor(position, periods).map((run) => rows.filter((row) => sums(row, run)).length),
    );
    return fitting > rows.length * (isLabelled ? 0.4 : 0.8) ? { position, fitting } : [];
  });
}

/** Where no value shows the decimal mark, the sums may: 600 and 400 make `1,000` a thousand. */
function summaryColumns(
  frame: Frame,
  others: number[],
  periods: PeriodColumn[],
): { summaries: number[]; numberStyle?: NumberStyle } {
  const shared = sharedNumberStyle(frame.profiles);
  const readings = (shared ? [shared] : NUMBER_STYLES).map((style) => {
    const found = summariesUnder(style, frame, others, periods);
    return { style, found, fitting: found.reduce((sum, it) => sum + it.fitting, 0) };
  });
  const [best = readings[0]!, rival] = readings.toSorted((a, b) => b.fitting - a.fitting);
  return {
    summaries: best.found.map(({ position }) => position),
    numberStyle: rival && best.fitting > rival.fitting ? best.style : undefined,
  };
}

/** `titles` are what may name the year, the likeliest first. */
export function periodOffer(
  frame: Frame,
  titles: string[],
  { known = [] }: ReadOptions,
): Reshaping['periods'] {
  const periods = findPeriods(frame.headings);
  if (periods.length === 0) return undefined;
  const sources = sourcesOf(frame);
  const columns = periods.map(({ position }) => sources[position]!);
  const needsYear = periods.some(({ year }) => year === undefined);
  const yearInTitle = needsYear ? yearIn(titles, periods) : undefined;

  const areAmounts = holdsAmounts(...periods.map(({ position }) => frame.profiles[position]));
  const isStoredWide = known.some(({ name }) =>
    columns.some((it) => nameKey(it) === nameKey(name)),
  );
  const mayBeQuestions =
    needsYear &&
    !yearInTitle &&
    periods[0]?.grain === 'quarter' &&
    !frame.headings.some(isSummaryLabel);
  const isLong = new Set(firstDays(periods, 2000, 'dmy')).size > 2;
  const evident = isLong && areAmounts && !isStoredWide && !mayBeQuestions && !frame.declared;
  return { columns, evident, needsYear, yearInTitle };
}

/** The first day of each period, and what must be answered before that is sure. */
function dated(
  frame: Frame,
  periods: PeriodColumn[],
  titles: string[],
  options: ReadOptions,
): { days: string[]; questions: Question[] } {
  const questions: Question[] = [];
  const inTitle = yearIn(titles, periods);
  const given = options.year === 'title' ? inTitle : options.year;
  const year = given ?? inTitle ?? new Date().getFullYear();
  const [first] = periods;
  if (first && first.year === undefined && given === undefined) {
    const message = `The column ${quote(frame.headings[first.position] ?? '')} does not say its year.`;
    const choices = [year, year + 1, year - 1].map((value) => ({ value, label: String(value) }));
    questions.push({ option: 'year', message, choices });
  }
  const order = orderOf(periods) ?? options.dateOrder;
  if (!order) {
    const names = new Profile();
    const line = frame.grid.line((frame.rows[0] ?? 1) - 1);
    for (const { position } of periods) names.add(frame.headings[position], line);
    const question = questionAbout({ name: 'Period', type: 'date' }, names, {});
    if (question) questions.push(question);
  }
  return { days: firstDays(periods, year, order ?? 'dmy'), questions };
}

/** A row to be: its period, and for each measure the position of the value. */
interface Slot {
  day: string;
  positions: (number | undefined)[];
}

function slotsOf(periods: PeriodColumn[], days: string[], measures: string[]): Slot[] {
  const slots: Slot[] = [];
  for (const [at, { position, measure = 'Value' }] of periods.entries()) {
    const column = measures.indexOf(measure);
    const open = slots.find((it) => it.day === days[at] && it.positions[column] === undefined);
    const slot = open ?? { day: days[at]!, positions: measures.map(() => undefined) };
    if (!open) slots.push(slot);
    slot.positions[column] = position;
  }
  return slots;
}

function isPresent(cell: RawCell): boolean {
  return textOf(cell) !== '' && !isMarker(textOf(cell));
}

export function unpivot(frame: Frame, titles: string[], options: ReadOptions): Frame {
  const { grid, rows } = frame;
  const sources = sourcesOf(frame);
  const periods = findPeriods(frame.headings);
  if (periods.length === 0)
    return {
      ...frame,
      notices: [...frame.notices, { code: 'reshaped', message: NO_PERIODS, option: 'unpivot' }],
    };

  const isOmitted = (at: number): boolean =>
    options.columns?.some(({ source, omit }) => omit && source === sources[at]) ?? false;
  const others = positionsIn(frame).filter((at) => !periods.some((it) => it.position === at));
  const { summaries, numberStyle } = summaryColumns(frame, others, periods);
  const kept = others.filter((at) => !summaries.includes(at));
  const measures = [...new Set(periods.map(({ measure = 'Value' }) => measure))];
  const { days, questions } = dated(frame, periods, titles, options);
  const slots = slotsOf(periods, days, measures).filter(({ positions }) =>
    positions.some((at) => at !== undefined && !isOmitted(at)),
  );

  // For each new row, the old one's index and the slot.
  const indexes: number[] = [];
  const slotted: Slot[] = [];
  for (const index of rows) {
    const row = grid.row(index) ?? [];
    for (const slot of slots) {
      if (!slot.positions.some((at) => isPresent(row[at ?? -1]))) continue;
      if (indexes.push(index) > LIMITS.rows) throw tooManyRows();
      slotted.push(slot);
    }
  }
  const long = derivedGrid(
    indexes.length,
    (at) => grid.line(indexes[at]!),
    (at) => {
      const row = grid.row(indexes[at]!) ?? [];
      const { day, positions } = slotted[at]!;
      return [...kept.map((it) => row[it]), day, ...positions.map((it) => row[it ?? -1])];
    },
  );

  const list = (positions: number[]): string =>
    new Intl.ListFormat('en-GB').format(positions.map((at) => quote(sources[at]!)));
  const repeated = kept.filter((at) => {
    const profile = frame.profiles[at];
    return (
      profile &&
      !isOmitted(at) &&
      holdsAmounts(profile) &&
      !profile.onlyYears &&
      !holdsCodes(sources[at]!, profile)
    );
  });
  const sorted = days.toSorted();
  const messages = [
    `Turned ${formatCount(periods.length, 'column')} into rows, for the periods from ${sorted[0]} to ${sorted.at(-1)}.`,
    summaries.length > 0 &&
      `Left out ${list(summaries)}, which only ${summaries.length > 1 ? 'sum' : 'sums'} up the periods.`,
    repeated.length > 0 &&
      `Each period's row repeats ${list(repeated)}, so a sum of that would count it several times.`,
  ];
  const ofMeasures = measures.map((_, at) => slots.flatMap(({ positions }) => positions[at] ?? []));
  return {
    ...bodyOf(long, 0),
    grid: long,
    numberStyle,
    headings: [...kept.map((at) => sources[at]!), 'Period', ...measures],
    formats: [
      ...kept.map((at) => frame.formats?.[at]),
      undefined,
      ...ofMeasures.map((all) => all.map((at) => frame.formats?.[at]).find(Boolean)),
    ],
    units: [
      ...kept.map((at) => frame.units?.[at]),
      undefined,
      ...ofMeasures.map((all) => new Set(all.flatMap((at) => [...(frame.units?.[at] ?? [])]))),
    ],
    notices: [
      ...frame.notices,
      ...messages.flatMap((message): Notice[] => (message ? [{ code: 'reshaped', message }] : [])),
    ],
    questions: [...frame.questions, ...questions],
    placeOf(at, position) {
      const { positions } = slotted[at]!;
      const inFile = kept[position] ?? positions[position - kept.length - 1] ?? positions[0] ?? 0;
      return frame.placeOf(indexes[at]!, inFile);
    },
  };
}
