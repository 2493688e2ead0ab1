// How one thing that an alert watches, its whole or a group, goes from state to state.
import type { Seen } from '../../client/alerts/finding.ts';
import { HOUR, MINUTE } from '../../model/zone.ts';

const NO_DATA_GRACE_MS = MINUTE;
/** How long a recovery must last, by how often it has fired without an hour's calm between. */
const CALM_MS = [2000, 10_000, 5 * MINUTE, 30 * MINUTE];
const LONGEST_MIRRORED_WAIT_MS = 5 * MINUTE;

export interface Subject {
  label: string;
  /** What was last seen, and since when. */
  seen: Seen;
  since: number;
  /** What has lasted long enough to count, and since when. */
  state: Seen;
  changedAt: number;
  /** What people were last told, which lags only in quiet hours and while snoozed. */
  told: Seen;
  firings: number;
}

export function freshSubject(label: string): Subject {
  return { label, seen: 'ok', since: 0, state: 'ok', changedAt: 0, told: 'ok', firings: 0 };
}

/** Whether a fresh one would do the same from now on. */
export function isForgettable({ seen, state, told, changedAt }: Subject, now: number): boolean {
  return [seen, state, told].every((it) => it === 'ok') && now - changedAt > HOUR;
}

/** When what was seen will have lasted long enough. `waitMs` is the alert's own wait. */
export function countsAt({ seen, since, state, firings }: Subject, waitMs: number): number {
  if (seen === state) return Infinity;
  if (seen === 'met') return since + waitMs;
  const calm = state === 'met' ? (CALM_MS[firings - 1] ?? CALM_MS.at(-1)!) : 0;
  const least = seen === 'empty' ? NO_DATA_GRACE_MS : 0;
  return since + Math.max(calm, least, Math.min(waitMs, LONGEST_MIRRORED_WAIT_MS));
}

export function advance(before: Subject, seen: Seen, now: number, waitMs: number): Subject {
  const subject = seen === before.seen ? before : { ...before, seen, since: now };
  if (now < countsAt(subject, waitMs)) return subject;
  const earlier = now - subject.changedAt > HOUR && subject.state !== 'met' ? 0 : subject.firings;
  return { ...subject, state: seen, changedAt: now, firings: earlier + Number(seen === 'met') };
}
