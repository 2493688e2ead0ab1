import type { Calendar, TimeUnit } from './calendar.ts';
import type { ColumnType } from './column.ts';
import { DAY, HOUR, MINUTE, Zone } from './zone.ts';

const LENGTHS = { minute: MINUTE, hour: HOUR, day: DAY, week: 7 * DAY };
const MONTHS = { month: 1, quarter: 3, year: 12 };
/** The epoch fell on a Thursday. */
const EPOCH_WEEKDAY = 4;

export function isPartOfDay(unit: TimeUnit): unit is 'minute' | 'hour' {
  return unit === 'minute' || unit === 'hour';
}

function isMonths(unit: TimeUnit): unit is keyof typeof MONTHS {
  return unit in MONTHS;
}

export function floorTo(value: number, step: number): number {
  return Math.floor(value / step) * step;
}

/** Months since January 1970. */
function monthOf(wall: number): number {
  const date = new Date(wall);
  return (date.getUTCFullYear() - 1970) * 12 + date.getUTCMonth();
}

function startOfMonth(month: number): number {
  return Date.UTC(1970, month);
}

/** Divides time into a calendar's units. Times are milliseconds since the epoch. */
export class Timeline {
  readonly zone: Zone;
  readonly #weekStart: number;

  constructor({ timeZone, weekStart }: Calendar) {
    this.zone = Zone.named(timeZone);
    this.#weekStart = weekStart;
  }

  /** A `date` is the same day in every zone, so it is held as UTC midnight and divided in UTC. */
  static of(type: ColumnType, calendar: Calendar): Timeline {
    return new Timeline(type === 'date' ? { ...calendar, timeZone: 'UTC' } : calendar);
  }

  /** The start of the unit that holds `time`. An hour that clocks repeat is two hours. */
  floor(time: number, unit: TimeUnit): number {
    const wall = this.zone.toWall(time);
    if (!isPartOfDay(unit)) return this.zone.toInstant(this.#floorWall(wall, unit));
    const start = time - (wall - floorTo(wall, LENGTHS[unit]));
    return this.zone.changeBetween(start, time) ?? start;
  }

  /** The end of the unit that holds `time`, which is the start of the next. */
  end(time: number, unit: TimeUnit): number {
    const wall = this.zone.toWall(time);
    if (!isPartOfDay(unit)) {
      return this.zone.toInstant(shiftWall(this.#floorWall(wall, unit), 1, unit));
    }
    const end = time + (floorTo(wall, LENGTHS[unit]) + LENGTHS[unit] - wall);
    return this.zone.changeBetween(time, end) ?? end;
  }

  /** The start of the unit that lies `count` units from the one that holds `time`. */
  step(time: number, count: number, unit: TimeUnit): number {
    if (isPartOfDay(unit)) return this.floor(time + count * LENGTHS[unit], unit);
    const start = this.#floorWall(this.zone.toWall(time), unit);
    return this.zone.toInstant(shiftWall(start, count, unit));
  }

  /** The same time of day `count` units on. A month too short for the day gives its last day. */
  shift(time: number, count: number, unit: TimeUnit): number {
    if (isPartOfDay(unit)) return time + count * LENGTHS[unit];
    return this.zone.toInstant(shiftWall(this.zone.toWall(time), count, unit));
  }

  /** How many starts of a unit lie after `from` and by `to`. */
  startsBetween(from: number, to: number, unit: TimeUnit): number {
    if (isPartOfDay(unit)) {
      return Math.ceil((this.floor(to, unit) - this.floor(from, unit)) / LENGTHS[unit]);
    }
    const first = this.#floorWall(this.zone.toWall(from), unit);
    const last = this.#floorWall(this.zone.toWall(to), unit);
    if (isMonths(unit)) return (monthOf(last) - monthOf(first)) / MONTHS[unit];
    return (last - first) / LENGTHS[unit];
  }

  #floorWall(wall: number, unit: TimeUnit): number {
    if (isMonths(unit)) return startOfMonth(floorTo(monthOf(wall), MONTHS[unit]));
    const origin = unit === 'week' ? (this.#weekStart - EPOCH_WEEKDAY) * DAY : 0;
    return origin + floorTo(wall - origin, LENGTHS[unit]);
  }
}

function shiftWall(wall: number, count: number, unit: TimeUnit): number {
  if (!isMonths(unit)) return wall + count * LENGTHS[unit];
  const month = monthOf(wall);
  const target = month + count * MONTHS[unit];
  const sameDay = startOfMonth(target) + (wall - startOfMonth(month));
  const lastDay = startOfMonth(target + 1) - DAY + (wall - floorTo(wall, DAY));
  return Math.min(sameDay, lastDay);
}
