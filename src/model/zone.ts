import { formerZoneName } from './zone-names.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const WEEK = 7 * DAY;
/** Instant 0 was on a Thursday. */
const WEEKDAYS = ['Thu', 'Fri', 'Sat', 'Sun', 'Mon', 'Tue', 'Wed'];
const MAX_CACHED_DAYS = 50_000;
/** Not far beyond this, `Intl` throws. */
const MAX_INSTANT = 8e15;

/** A zone's offsets during one UTC day, which holds at most one change. */
interface DayOffsets {
  before: number;
  after: number;
  changesAt: number;
}

/** The database may know a name that an old browser on a wall does not. */
export function unknownZoneMessage(timeZone: string): string {
  return `The time zone “${timeZone}” is not known here.`;
}

export function isKnownZone(timeZone: string): boolean {
  try {
    Zone.named(timeZone);
    return true;
  } catch {
    return false;
  }
}

function clockFormat(timeZone: string): Intl.DateTimeFormat | undefined {
  if (timeZone === 'UTC') return undefined;
  try {
    return new Intl.DateTimeFormat('en-US', {
      timeZone: formerZoneName(timeZone),
      weekday: 'short',
      hour: 'numeric',
      minute: 'numeric',
      second: 'numeric',
      hourCycle: 'h23',
    });
  } catch {
    throw new Error(unknownZoneMessage(timeZone));
  }
}

/**
 * Converts between instants and wall times. A wall time is what the zone's clocks show, as the
 * milliseconds at which UTC clocks show the same, so that calendar arithmetic is plain UTC.
 */
export class Zone {
  static readonly #named = new Map<string, Zone>();

  readonly #format: Intl.DateTimeFormat | undefined;
  readonly #days = new Map<number, DayOffsets>();

  private constructor(name: string) {
    this.#format = clockFormat(name);
  }

  /** Throws at an unknown name: any other zone in its place would give wrong days and totals. */
  static named(name: string): Zone {
    const zone = Zone.#named.get(name) ?? new Zone(name);
    Zone.#named.set(name, zone);
    return zone;
  }

  offsetAt(instant: number): number {
    if (!this.#format || !(Math.abs(instant) < MAX_INSTANT)) return 0;
    const { before, after, changesAt } = this.#offsetsAround(instant);
    return instant < changesAt ? before : after;
  }

  toWall(instant: number): number {
    return instant + this.offsetAt(instant);
  }

  /** The first instant at which clocks show this time or, if they skip it, a later one. */
  toInstant(wall: number): number {
    const early = wall - this.offsetAt(wall - DAY);
    if (this.toWall(early) === wall) return early;
    const late = wall - this.offsetAt(wall + DAY);
    if (this.toWall(late) === wall) return late;
    return this.changeBetween(late, early) ?? early;
  }

  /** When the offset changes after `from` and by `to`, which are at most a day apart. */
  changeBetween(from: number, to: number): number | undefined {
    if (this.offsetAt(from) === this.offsetAt(to)) return undefined;
    const { changesAt } = this.#offsetsAround(from);
    return from < changesAt && changesAt <= to ? changesAt : this.#offsetsAround(to).changesAt;
  }

  #offsetsAround(instant: number): DayOffsets {
    const day = Math.floor(instant / DAY);
    let offsets = this.#days.get(day);
    if (!offsets) {
      if (this.#days.size >= MAX_CACHED_DAYS) this.#days.clear();
      offsets = this.#measureDay(day * DAY);
      this.#days.set(day, offsets);
    }
    return offsets;
  }

  #measureDay(start: number): DayOffsets {
    let [low, high] = [start, start + DAY];
    const [before, after] = [this.#measure(low), this.#measure(high)];
    if (before === after) return { before, after, changesAt: Infinity };
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (this.#measure(middle) === before) low = middle;
      else high = middle;
    }
    return { before, after, changesAt: high };
  }

  /** From the time of the week on the zone's clocks, since a television cannot print an offset. */
  #measure(instant: number): number {
    const [weekday, hours, minutes, seconds] = this.#format!.format(instant).split(/\W+/);
    const shown =
      WEEKDAYS.indexOf(weekday!) * DAY +
      Number(hours) * HOUR +
      Number(minutes) * MINUTE +
      Number(seconds) * 1000;
    const ahead = shown - Math.floor(instant / 1000) * 1000;
    return ahead - Math.round(ahead / WEEK) * WEEK;
  }
}
