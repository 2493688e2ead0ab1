import type { Calendar, TimeUnit } from '../../model/calendar.ts';
import type { Column } from '../../model/column.ts';
import { placesOf, type Cycle } from '../../model/cycle.ts';
import { add } from '../../model/decimal.ts';
import type { DateRange, Filter } from '../../model/filter.ts';
import { instantOf, type Span } from '../../model/period.ts';
import type { Division } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { Timeline } from '../../model/timeline.ts';
import { describeRange } from '../labels/describe-filter.ts';
import { formatStep } from '../labels/format-bin.ts';
import { dayOf, formatBucket } from '../labels/format-bucket.ts';
import { formatPlace } from '../labels/format-cycle.ts';

/** The instants of the unit of time that begins at a cell. */
export function bucketSpan(key: string, unit: TimeUnit, calendar: Calendar): Span {
  const timeline = new Timeline(calendar);
  const start = instantOf(key, timeline.zone);
  return { start, end: timeline.end(start, unit) };
}

interface Buckets {
  /** Names and selects what a bucket covers. */
  describe(key: Cell): [label: string, filter: Filter];
  /** Each of the ways not to be in a bucket, but for being blank. */
  outside(key: Cell): Filter[];
}

export function bucketsOf(
  column: Column,
  { unit, bin, cycle }: Division,
  period: Span | undefined,
  calendar: Calendar,
): Buckets | undefined {
  if (bin) return numberBins(column, bin);
  return cycle
    ? cycleBuckets(column, cycle)
    : unit && new TimeBuckets(column, unit, period, calendar);
}

function numberBins({ id: column, format }: Column, width: number): Buckets {
  const endOf = (key: Cell): number => add(Number(key), width);
  return {
    describe: (key) => [
      `${formatStep(Number(key), width, format)} to <${formatStep(endOf(key), width, format)}`,
      {
        all: [
          { column, op: 'gte', value: key },
          { column, op: 'lt', value: endOf(key) },
        ],
      },
    ],
    outside: (key) => [
      { column, op: 'lt', value: key },
      { column, op: 'gte', value: endOf(key) },
    ],
  };
}

function cycleBuckets({ id: column }: Column, cycle: Cycle): Buckets {
  const fallingOn = (places: number[]): Filter => ({ column, op: 'falls-on', cycle, places });
  return {
    describe: (key) => [formatPlace(Number(key), cycle), fallingOn([Number(key)])],
    outside: (key) => [fallingOn(placesOf(cycle).filter((place) => place !== key))],
  };
}

/** A period may cut the first and the last short, and a week is then named by its days. */
class TimeBuckets implements Buckets {
  readonly #column: Column;
  readonly #unit: TimeUnit;
  readonly #period: Span | undefined;
  readonly #calendar: Calendar;

  constructor(column: Column, unit: TimeUnit, period: Span | undefined, calendar: Calendar) {
    this.#column = column;
    this.#unit = unit;
    this.#period = period;
    this.#calendar = calendar;
  }

  describe(key: string): [label: string, filter: Filter] {
    const { id: column, type } = this.#column;
    const { timeZone } = this.#calendar;
    const within = (range: DateRange): [string, Filter] => [
      describeRange(range, timeZone),
      { column, op: 'within', range },
    ];
    const whole = bucketSpan(key, this.#unit, this.#calendar);
    const start = Math.max(whole.start, this.#period?.start ?? -Infinity);
    const end = Math.min(whole.end, this.#period?.end ?? Infinity);
    if (start === whole.start && end === whole.end) {
      return within({ kind: 'bucket', start: key, unit: this.#unit });
    }

    const timeline = new Timeline(this.#calendar);
    if (type === 'date' || [start, end].every((time) => timeline.floor(time, 'day') === time)) {
      return within({
        kind: 'between',
        from: dayOf(start, timeZone),
        to: dayOf(end - 1, timeZone),
      });
    }
    const [from, until] = [this.#cell(start), this.#cell(end)];
    return [
      `${formatBucket(from, 'minute', timeZone)} – ${formatBucket(until, 'minute', timeZone)}`,
      {
        all: [
          { column, op: 'gte', value: from },
          { column, op: 'lt', value: until },
        ],
      },
    ];
  }

  outside(key: string): Filter[] {
    const { id: column } = this.#column;
    const { end } = bucketSpan(key, this.#unit, this.#calendar);
    return [
      { column, op: 'lt', value: key },
      { column, op: 'gte', value: this.#cell(end) },
    ];
  }

  #cell(time: number): string {
    const isDate = this.#column.type === 'date';
    return isDate ? dayOf(time, this.#calendar.timeZone) : new Date(time).toISOString();
  }
}
