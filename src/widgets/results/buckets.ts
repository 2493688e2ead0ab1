import type { Calendar, TimeUnit } from '../../model/calendar.ts';
import type { Column } from '../../model/column.ts';
import type { DateRange, Filter } from '../../model/filter.ts';
import { instantOf, type Span } from '../../model/period.ts';
import { Timeline } from '../../model/timeline.ts';
import { describeRange } from '../labels/describe-filter.ts';
import { dayOf, formatBucket } from '../labels/format-bucket.ts';

/** The instants of the unit of time that begins at a cell. */
export function bucketSpan(key: string, unit: TimeUnit, calendar: Calendar): Span {
  const timeline = new Timeline(calendar);
  const start = instantOf(key, timeline.zone);
  return { start, end: timeline.end(start, unit) };
}

/** The buckets of a time axis. A period may cut the first and the last short. */
export class Buckets {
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

  /** Names and selects the time that a bucket covers: for a week cut short, its days. */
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

  /** The times before a bucket, and those after it. */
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
