import { expect, test } from 'vitest';
import { describeLateness } from '../../src/client/datasets/lateness.ts';

test.each([
  [null, 1e9, undefined],
  [3600, 3700, undefined],
  [3600, -50, undefined],
  [10, 45, 'no update for 45 s'],
  [60, 150, 'no update for 2 min'],
  [3600, 3.9 * 3600, 'no update for 3 h'],
  [86_400, 30 * 3600, 'no update for 30 h'],
  [86_400, 72 * 3600, 'no update for 3 d'],
])('with a cadence of %s s, %s s of silence reads: %s', (cadence_seconds, seconds, expected) => {
  const dataset = { cadence_seconds, updated_at: new Date(0).toISOString() };
  expect(describeLateness(dataset, seconds * 1000)).toBe(expected);
});

test('an edit does not hide a feed that has stopped', () => {
  const [delivered_at, updated_at] = ['2026-01-01T00:00Z', '2026-01-01T03:00Z'];
  const dataset = { cadence_seconds: 3600, delivered_at, updated_at };
  expect(describeLateness(dataset, Date.parse(updated_at))).toBe('no update for 3 h');
});
