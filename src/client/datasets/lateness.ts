import type { Dataset } from '../../model/dataset.ts';

const UNITS = [
  ['d', 86_400, 2],
  ['h', 3600, 1],
  ['min', 60, 1],
] as const;

/** A job that runs on the hour does not arrive on the second. */
const GRACE = 1.1;

export type Timing = Pick<Dataset, 'updated_at' | 'delivered_at' | 'cadence_seconds'>;

/**
 * "no update for 3 h", or nothing while the dataset keeps to its cadence. Edits count only where
 * nothing delivers, so that mending a typo does not hide a dead feed.
 */
export function describeLateness(
  { updated_at, delivered_at, cadence_seconds }: Timing,
  now: number,
): string | undefined {
  const seconds = (now - Date.parse(delivered_at ?? updated_at)) / 1000;
  if (cadence_seconds === null || seconds <= cadence_seconds * GRACE) return undefined;
  const [unit, size] = UNITS.find(([, length, fewest]) => seconds >= length * fewest) ?? ['s', 1];
  return `no update for ${Math.floor(seconds / size)} ${unit}`;
}
