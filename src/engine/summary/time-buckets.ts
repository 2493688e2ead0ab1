import { TIME_UNITS, type Calendar, type TimeUnit } from '../../model/calendar.ts';
import type { Span } from '../../model/period.ts';
import { type Division, MAX_MARKS } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { isPartOfDay, Timeline } from '../../model/timeline.ts';
import { DAY } from '../../model/zone.ts';
import type { Slots } from '../arrays.ts';
import { extentOf } from '../passes.ts';
import type { Vector } from '../store/vector.ts';
import type { Divider } from './divider.ts';

const READABLE_MARKS = 100;
const CACHED_DAYS = 4096;

interface TimePlan {
  unit: TimeUnit | 'auto';
  period: Span | undefined;
  /** The column has no finer times. */
  grain?: TimeUnit;
  most?: number;
}

/** Divides a column of dates or times into the buckets of a unit that suits their extent. A key is a bucket's start. */
export class TimeBuckets implements Divider {
  readonly unit: TimeUnit;
  readonly reduced: boolean;
  readonly #vector: Vector;
  readonly #timeline: Timeline;
  readonly #units: TimeUnit[];
  readonly #maxBuckets: number;
  readonly #period: Span | undefined;
  /** Holds every row's time. Once an outermost row has left, it may be wider than they need. */
  #extent: Span = { start: Infinity, end: -Infinity };
  /** Whether the extent has changed since it was found to call for this unit. */
  #hasSpread = false;
  readonly #isLoose = { start: false, end: false };
  readonly #cachedDays = new Float64Array(CACHED_DAYS).fill(NaN);
  readonly #cachedStarts = new Float64Array(CACHED_DAYS);
  #run: number[] = [];

  constructor(
    vector: Vector,
    { unit: asked, period, grain = 'minute', most = MAX_MARKS }: TimePlan,
    slots: Slots,
    calendar: Calendar,
  ) {
    this.#vector = vector;
    this.#timeline = Timeline.of(vector.type, calendar);
    this.#period = period;
    this.#maxBuckets = asked === 'auto' ? Math.min(most, READABLE_MARKS) : most;
    const finest = Math.max(TIME_UNITS.indexOf(asked === 'auto' ? grain : asked), 0);
    this.#units = TIME_UNITS.slice(finest).filter(
      (unit) => vector.type === 'datetime' || !isPartOfDay(unit),
    );
    this.add(slots);
    this.unit = this.#unitFor(period ?? this.#extent);
    this.#hasSpread = false;
    this.reduced = asked !== 'auto' && this.unit !== this.#units[0];
  }

  get division(): Division {
    return { unit: this.unit };
  }

  cellOf(key: number): Cell {
    return this.#vector.decode(key);
  }

  keyOf(time: number): number {
    if (isPartOfDay(this.unit)) return this.#timeline.floor(time, this.unit);
    const day = Math.floor(this.#timeline.zone.toWall(time) / DAY);
    const entry = day & (CACHED_DAYS - 1);
    if (this.#cachedDays[entry] !== day) {
      this.#cachedDays[entry] = day;
      this.#cachedStarts[entry] = this.#timeline.floor(time, this.unit);
    }
    return this.#cachedStarts[entry]!;
  }

  add(slots: Slots): void {
    if (this.#period) return;
    const [first, last] = extentOf(this.#vector.values, this.#vector.placesOf(slots));
    const { start, end } = this.#extent;
    this.#extent = { start: Math.min(start, first), end: Math.max(end, last + 1) };
    this.#hasSpread ||= first < start || last + 1 > end;
    this.#isLoose.start &&= first > start;
    this.#isLoose.end &&= last + 1 < end;
  }

  remove(slots: Slots): void {
    const [first, last] = extentOf(this.#vector.values, this.#vector.placesOf(slots));
    this.#isLoose.start ||= first === this.#extent.start;
    this.#isLoose.end ||= last + 1 === this.#extent.end;
  }

  stillSuits(first: number, last: number, rows: () => Slots): boolean {
    if (this.#period) return true;
    const widest = this.#hasSpread ? this.#unitFor(this.#extent) : this.unit;
    this.#hasSpread = widest !== this.unit;
    if (!this.#isLoose.start && !this.#isLoose.end) return widest === this.unit;

    // The true extent lies between these two, so the rows need a scan only if they disagree.
    const start = first < last ? this.#timeline.end(first, this.unit) - 1 : last;
    const narrowest = this.#unitFor({ start, end: last + 1 });
    if (widest === this.unit && narrowest === this.unit) return true;
    this.#extent = { start: Infinity, end: -Infinity };
    this.add(rows());
    return this.#unitFor(this.#extent) === this.unit;
  }

  /** Over the period, if there is one. */
  unbrokenRun(first: number, last: number): number[] | undefined {
    const span = this.#period ?? { start: first, end: last + 1 };
    if (!(span.start < span.end)) return [];
    const [from, to] = [this.keyOf(span.start), this.keyOf(span.end - 1)];
    if (this.#run[0] === from && this.#run.at(-1) === to) return this.#run;
    if (this.#timeline.startsBetween(from, to, this.unit) >= MAX_MARKS) return undefined;

    this.#run = [];
    for (let start = from; start <= to; start = this.#timeline.end(start, this.unit)) {
      this.#run.push(start);
    }
    return this.#run;
  }

  #unitFor({ start, end }: Span): TimeUnit {
    const fits = (unit: TimeUnit): boolean =>
      !(start < end) || this.#timeline.startsBetween(start, end - 1, unit) < this.#maxBuckets;
    return this.#units.find(fits) ?? 'year';
  }
}
