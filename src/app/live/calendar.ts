import { atom } from 'jotai';
import type { Calendar, Clock } from '../../model/calendar.ts';
import { serverNow } from './server-clock.ts';
import { store } from './store.ts';

/** The calendar that every query is answered in: the open workspace's, or the screen's. */
export const calendarAtom = atom<Calendar>({ timeZone: 'UTC', weekStart: 1 });

export function readClock(): Clock {
  return { ...store.get(calendarAtom), now: serverNow() };
}
