import type { TimeUnit } from '../../model/calendar.ts';
import { formatTime } from '../../model/format.ts';
import { Zone } from '../../model/zone.ts';

const DAY = { month: 'short', day: 'numeric' } as const;
const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

/** A plain date is the same day everywhere, and JavaScript reads it as midnight UTC. */
function zoneOf(start: string, timeZone: string): string {
  return start.includes('T') ? timeZone : 'UTC';
}

/** The calendar day of a moment, as `YYYY-MM-DD`. */
export function dayOf(time: number | string, timeZone: string): string {
  return new Date(Zone.named(timeZone).toWall(new Date(time).getTime())).toISOString().slice(0, 10);
}

/** Names the unit of time that begins at `start` in full: "Week of Mar 2, 2026". */
export function formatBucket(start: string, unit: TimeUnit, workspaceZone: string): string {
  const timeZone = zoneOf(start, workspaceZone);
  switch (unit) {
    case 'minute':
    case 'hour':
      return formatTime(start, { ...DAY, ...CLOCK, timeZone });
    case 'day':
      return formatTime(start, { dateStyle: 'medium', timeZone });
    case 'week':
      return `Week of ${formatBucket(start, 'day', timeZone)}`;
    case 'month':
      return formatTime(start, { month: 'short', year: 'numeric', timeZone });
    case 'quarter':
      return `Q${Math.ceil(Number(dayOf(start, timeZone).slice(-5, -3)) / 3)} ${formatBucket(start, 'year', timeZone)}`;
    case 'year':
      return formatTime(start, { year: 'numeric', timeZone });
  }
}

/** Short labels for an axis from `first` to `last`, without what every label would repeat. */
export function tickFormatter(
  first: string,
  last: string,
  unit: TimeUnit,
  workspaceZone: string,
): (start: string) => string {
  const timeZone = zoneOf(first, workspaceZone);
  const days = (Date.parse(last) - Date.parse(first)) / 86_400_000;
  const withinDay = unit === 'minute' || unit === 'hour';
  if (withinDay && days < 1) return (start) => formatTime(start, { ...CLOCK, timeZone });
  if (unit === 'day' || unit === 'week') {
    const year = days > 364 ? 'numeric' : undefined;
    return (start) => formatTime(start, { ...DAY, year, timeZone });
  }
  if (
    unit === 'month' &&
    dayOf(first, timeZone).slice(0, 4) === dayOf(last, timeZone).slice(0, 4)
  ) {
    return (start) => formatTime(start, { month: 'short', timeZone });
  }
  return (start) => formatBucket(start, unit, timeZone);
}

export function startsAfter(start: string, now: number, timeZone: string): boolean {
  return start.includes('T') ? Date.parse(start) > now : start > dayOf(now, timeZone);
}
