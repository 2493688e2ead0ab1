import { expect, test } from 'vitest';
import { latenessOf } from '../../src/client/datasets/lateness.ts';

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
  expect(latenessOf(dataset, seconds * 1000, 'UTC')?.text).toBe(expected);
});

test('an edit does not hide a feed that has stopped', () => {
  const [delivered_at, updated_at] = ['2026-01-01T00:00Z', '2026-01-01T03:00Z'];
  const dataset = { cadence_seconds: 3600, delivered_at, updated_at };
  expect(latenessOf(dataset, Date.parse(updated_at), 'UTC')).toEqual({ text: 'no update for 3 h' });
});

// It is noon on Thursday 5 March in Paris.
test.each([
  [{ Lyon: '03-05T10:30' }, undefined],
  [{ Lyon: '03-05T08:15', Paris: '03-05T10:59' }, 'Lyon: nothing since 9:15 AM'],
  [{ Lyon: '03-03T23:30' }, 'Lyon: nothing since yesterday'],
  [{ Lyon: '03-02T09:00' }, 'Lyon: nothing since Monday'],
  [{ Lyon: '02-26T09:00' }, 'Lyon: nothing since Feb 26'],
  [{ Lyon: '03-03T09:00', Nice: '03-02T09:00' }, 'Nice and Lyon: nothing since Tuesday'],
  [
    { A: '03-02T09:00', B: '03-01T09:00', C: '03-02T09:00' },
    'B and 2 others: nothing since Monday',
  ],
])('each part keeps to the cadence: %j', (deliveries, expected) => {
  const parts = Object.fromEntries(
    Object.entries(deliveries).map(([name, at]) => [name, { delivered_at: `2026-${at}Z` }]),
  );
  parts.Closed = { delivered_at: '2020-01-01T00:00Z', is_paused: true };
  const dataset = { cadence_seconds: 3600, delivered_at: '2026-03-05T11:00Z', parts };
  const late = latenessOf(dataset, Date.parse(dataset.delivered_at), 'Europe/Paris');
  expect(late && `${late.parts}: ${late.text}`.replace(/\s/g, ' ')).toBe(expected);
});
