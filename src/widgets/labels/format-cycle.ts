import type { Cycle } from '../../model/cycle.ts';
import { formatTime } from '../../model/format.ts';

export const CYCLE_NAMES: Record<Cycle, string> = {
  weekday: 'weekday',
  'hour-of-day': 'hour of day',
  'month-of-year': 'month of year',
};

/** "Mon", "09:00" or "Jan". The year 2001 began on a Monday. */
export function formatPlace(place: number, cycle: Cycle): string {
  if (cycle === 'hour-of-day') return `${String(place).padStart(2, '0')}:00`;
  return cycle === 'weekday'
    ? formatTime(Date.UTC(2001, 0, place), { weekday: 'short', timeZone: 'UTC' })
    : formatTime(Date.UTC(2001, place - 1), { month: 'short', timeZone: 'UTC' });
}
