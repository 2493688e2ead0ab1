import type { Column } from '../model/column.ts';
import { formatCell, formatTime, setLocale } from '../model/format.ts';
import { searchable } from '../model/searchable.ts';
import { floorTo } from '../model/timeline.ts';
import { DAY, MINUTE, Zone } from '../model/zone.ts';
import type { Scope } from './scope.ts';
import { everything, some, type Selector } from './selector.ts';
import type { Vector } from './store/vector.ts';
import { keepContaining, keepValues } from './text-search.ts';

type Test = (value: number) => boolean;

const MONTHS_AND_HOURS = Array.from({ length: 24 }, (_, step) => Date.UTC(2026, step, 15, step));
/** Between them they show every sign, unit, month and part of the day that a column can. */
const SAMPLES = {
  number: Array.from({ length: 70 }, (_, step) => -1.234 * 2 ** (step - 10)),
  boolean: [0, 1],
  date: MONTHS_AND_HOURS.map((time) => floorTo(time, DAY)),
  datetime: MONTHS_AND_HOURS,
};

/** Keeps the rows in which some cell holds the text, as the grid shows it or as it is stored. */
export function searchSelector(typed: string | undefined, scope: Scope): Selector {
  const text = typed?.trim();
  if (!text) return everything;
  // A worker has its own copy of the formats, and must show cells as the page does.
  setLocale(scope.clock.locale);
  const needle = searchable(text);
  const columns = scope.allVectors().map(([id, vector]) => ({
    vector,
    isShown: shownTest(needle, scope.columnSet.column(id), vector, scope.clock.timeZone),
  }));
  // The dearest tests come last, when the others have settled what rows they can.
  return some([
    ...columns.map(({ vector }): Selector => {
      return (slots) => keepContaining(slots, vector, text, 'anywhere', searchable);
    }),
    ...columns.flatMap(({ vector, isShown }): Selector[] =>
      isShown ? [(slots) => keepValues(slots, vector, isShown)] : [],
    ),
  ]);
}

/** Undefined if no cell can show the needle other than by storing it. */
function shownTest(
  needle: string,
  column: Column,
  vector: Vector,
  timeZone: string,
): Test | undefined {
  if (vector.type === 'text') return undefined;
  // Of a time, this shows the reading of a wall clock.
  const show = (value: number): string =>
    searchable(formatCell(vector.decode(value), column, 'UTC'));
  const letters = SAMPLES[vector.type].map(show).join('');
  const wanted = Array.from(needle.replace(/\p{Nd}/gu, ''));
  if (!wanted.every((letter) => letters.includes(letter))) return undefined;

  if (vector.type === 'datetime') return timeTest(needle, show, Zone.named(timeZone));
  const shows: Test = (value) => show(value).includes(needle);
  if (vector.type !== 'number' || column.format?.style === 'duration') return shows;
  // Formatting is slow. It may pad with zeros and round the last digit, but keeps all the others.
  const kept = needle.replace(/\D/g, '').replace(/^0+|[1-9]0*$/g, '');
  return (value) => String(value).replace('.', '').includes(kept) && shows(value);
}

function remembered<T>(compute: (key: number) => T): (key: number) => T {
  const known = new Map<number, T>();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key)!;
}

/** Formatting is slow and every time differs, but their days and their times of day repeat. */
function timeTest(needle: string, show: (wall: number) => string, zone: Zone): Test {
  const clockAt = remembered((time) =>
    searchable(formatTime(time, { timeStyle: 'short', timeZone: 'UTC' })),
  );
  const lastMinute = DAY - MINUTE;
  const aroundClock = remembered((day) => show(day + lastMinute).split(clockAt(lastMinute)));
  return (instant) => {
    const wall = floorTo(zone.toWall(instant), MINUTE);
    const day = floorTo(wall, DAY);
    const [before, after = ''] = aroundClock(day);
    return `${before}${clockAt(wall - day)}${after}`.includes(needle);
  };
}
