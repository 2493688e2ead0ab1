import type { Dataset } from '../../model/dataset.ts';
import { formatCount, formatTime } from '../../model/format.ts';
import type { PartDelivery } from '../../model/part.ts';
import { DAY, Zone } from '../../model/zone.ts';

const UNITS = [
  ['d', 86_400, 2],
  ['h', 3600, 1],
  ['min', 60, 1],
] as const;

/** A job that runs on the hour does not arrive on the second. */
const GRACE = 1.1;
const NAMED_PARTS = 2;

/** A copy that was cached before datasets had parts has none. */
export type Timing = Pick<Dataset, 'updated_at' | 'delivered_at' | 'cadence_seconds'> &
  Partial<Pick<Dataset, 'parts'>>;

export interface Lateness {
  /** The parts that are late, as in "Lyon and Paris". Absent if the dataset has no parts. */
  parts?: string;
  /** "no update for 3 h", or of parts "nothing since Monday". */
  text: string;
}

/** The last moment at which the next delivery is not late. */
export function dueBy(deliveredAt: string, cadence: number | null): number {
  return cadence === null ? Infinity : Date.parse(deliveredAt) + cadence * 1000 * GRACE;
}

function isOverdue(deliveredAt: string, cadence: number | null, now: number): boolean {
  return now > dueBy(deliveredAt, cadence);
}

export function isPartLate(part: PartDelivery, cadence: number | null, now: number): boolean {
  return !part.is_paused && isOverdue(part.delivered_at, cadence, now);
}

/** "09:15", "yesterday", "Monday" or "3 Mar", whichever can mean only one time. */
function describeMoment(time: number, now: number, timeZone: string): string {
  const dayOf = (it: number): number => Math.floor(Zone.named(timeZone).toWall(it) / DAY);
  const days = dayOf(now) - dayOf(time);
  if (days === 0) return formatTime(time, { timeZone, timeStyle: 'short' });
  if (days === 1) return 'yesterday';
  if (days < 7) return formatTime(time, { timeZone, weekday: 'long' });
  const year = days > 300 ? 'numeric' : undefined;
  return formatTime(time, { timeZone, day: 'numeric', month: 'short', year });
}

function lateParts(dataset: Timing, now: number, timeZone: string): Lateness | undefined {
  const late = Object.entries(dataset.parts ?? {})
    .filter(([, part]) => isPartLate(part, dataset.cadence_seconds, now))
    .map(([name, { delivered_at }]) => ({ name, time: Date.parse(delivered_at) }))
    .sort((a, b) => a.time - b.time || a.name.localeCompare(b.name));
  const [first, last] = [late[0], late.at(-1)];
  if (!first || !last) return undefined;
  return {
    parts:
      late.length > NAMED_PARTS
        ? `${first.name} and ${formatCount(late.length - 1, 'other')}`
        : late.map(({ name }) => name).join(' and '),
    // Only the latest of their deliveries is true of them all.
    text: `nothing since ${describeMoment(last.time, now, timeZone)}`,
  };
}

/**
 * Nothing while the dataset, or each of its parts, keeps to its cadence. Edits count only where
 * nothing delivers, so that mending a typo does not hide a dead feed.
 */
export function latenessOf(dataset: Timing, now: number, timeZone: string): Lateness | undefined {
  if (Object.keys(dataset.parts ?? {}).length > 0) return lateParts(dataset, now, timeZone);

  const since = dataset.delivered_at ?? dataset.updated_at;
  if (!isOverdue(since, dataset.cadence_seconds, now)) return undefined;
  const seconds = (now - Date.parse(since)) / 1000;
  const [unit, size] = UNITS.find(([, length, fewest]) => seconds >= length * fewest) ?? ['s', 1];
  return { text: `no update for ${Math.floor(seconds / size)} ${unit}` };
}
