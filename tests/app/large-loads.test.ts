import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { beforeLargeLoad, delayLargeLoads } from '../../src/app/state/large-loads.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.each([
  { urgentMs: 300, startsAt: 300 },
  { urgentMs: 60_000, startsAt: 2000 },
])('behind $urgentMs ms of work, rows load after $startsAt ms', async ({ urgentMs, startsAt }) => {
  const [start, callOff] = [vi.fn(), vi.fn()];
  delayLargeLoads((signal) => {
    signal.addEventListener('abort', callOff);
    return new Promise((resolve) => setTimeout(resolve, urgentMs));
  });
  void beforeLargeLoad().then(start);

  await vi.advanceTimersByTimeAsync(startsAt - 1);
  expect(start).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect([start.mock.calls.length, callOff.mock.calls.length]).toEqual([1, 1]);
});
