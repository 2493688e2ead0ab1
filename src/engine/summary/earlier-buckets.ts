import type { TimeUnit } from '../../model/calendar.ts';
import type { ElapsedSpans } from '../../model/elapsed.ts';
import type { Span } from '../../model/period.ts';
import { isPartOfDay, type Timeline } from '../../model/timeline.ts';
import { firstIndex } from '../arrays.ts';

/** The part of an earlier period that stands against the bucket that begins at `key`. */
export interface EarlierBucket extends Span {
  key: number;
}

/**
 * In order, for the buckets that have begun. Months differ in length, so a day may have no earlier
 * one, and an earlier day no later one. With `keepsEveryDay`, that joins the bucket before it.
 */
export function earlierBuckets(
  { current, previous, counterpartOf }: ElapsedSpans,
  timeline: Timeline,
  unit: TimeUnit,
  keepsEveryDay: boolean,
): EarlierBucket[] {
  const isShort = unit === 'day' || isPartOfDay(unit);
  const starts: Omit<EarlierBucket, 'end'>[] = [];
  for (let time = current.start; time < current.end; time = timeline.end(time, unit)) {
    let [from, start] = [time, time === current.start ? previous.start : counterpartOf(time)];
    // A week that begins on a day that the earlier month lacks may still have days that it has.
    while (start === undefined && !isShort) {
      from = timeline.end(from, 'day');
      if (from >= Math.min(timeline.end(time, unit), current.end)) break;
      start = counterpartOf(from);
    }
    if (start === undefined) continue;
    if (!isPartOfDay(unit)) start = Math.max(timeline.floor(start, 'day'), previous.start);
    // An hour that clocks repeat has one earlier hour, which the first of the two takes.
    if (start > (starts.at(-1)?.start ?? -Infinity)) {
      starts.push({ key: timeline.floor(time, unit), start });
    }
  }
  return starts
    .map(({ key, start }, index) => {
      const next = Math.min(starts[index + 1]?.start ?? Infinity, previous.end);
      const ownEnd = isShort && !keepsEveryDay ? timeline.end(start, 'day') : Infinity;
      return { key, start, end: Math.min(next, ownEnd) };
    })
    .filter(({ start, end }) => start < end);
}

export function bucketAt(buckets: EarlierBucket[], time: number): EarlierBucket | undefined {
  const bucket = buckets[firstIndex(buckets.length, (index) => buckets[index]!.end > time)];
  return bucket && bucket.start <= time ? bucket : undefined;
}
