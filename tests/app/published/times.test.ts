import { expect, test } from 'vitest';
import { describeMoment } from '../../../src/app/published/times.ts';

test('an outage names its day once that is no longer today in the workspace', () => {
  const since = Date.parse('2026-06-10T12:02:00Z');
  const at = (now: string) => describeMoment(since, Date.parse(now), 'Europe/Berlin');
  expect(at('2026-06-10T21:59:00Z')).toBe('14:02');
  expect(at('2026-06-10T22:00:00Z')).toMatch(/^.*10.*, 14:02$/);
});
