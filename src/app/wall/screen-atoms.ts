import { dequal } from 'dequal';
import { atom, type Atom } from 'jotai';
import { selectAtom } from 'jotai/utils';
import type { Screen } from '../../model/screen.ts';
import { screenStreamAtom } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';
import { checkInSoon, standingAtom } from './check-in.ts';
import { requestReload } from './reload.ts';

const screenIdAtom = atom((get) => get(standingAtom)?.screen);

/** Absent until paired and loaded, and from the moment that it is revoked. */
export const screenAtom = atom((get): Screen | undefined => {
  const id = get(screenIdAtom);
  return id ? get(screenStreamAtom(id)).entities?.screens.get(id) : undefined;
});

/** Something about the screen that keeps its identity while its status changes. */
export function settingAtom<Value>(select: (screen?: Screen) => Value): Atom<Value> {
  return selectAtom(screenAtom, select, dequal);
}

const screenCalendarAtom = settingAtom(
  (screen) =>
    screen && { timeZone: screen.time_zone, weekStart: screen.week_start, ...screen.calendar },
);

export function followScreen(): void {
  store.sub(screenCalendarAtom, () => {
    const calendar = store.get(screenCalendarAtom);
    if (calendar) client.setCalendar(calendar);
  });

  let before: Screen | undefined;
  store.sub(screenAtom, () => {
    const screen = store.get(screenAtom);
    const isToReload = before && screen && before.reloads !== screen.reloads;
    if (isToReload) requestReload();
    if (isToReload || !screen) checkInSoon();
    before = screen;
  });
}
