import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { startSpareWorker, takeWorker } from '../../src/app/backend/spare-worker.ts';

let started: FakeWorker[];

class FakeWorker extends EventTarget {
  terminate = vi.fn();
  constructor() {
    super();
    started.push(this);
  }
}

beforeEach(() => {
  started = [];
  vi.useFakeTimers();
  vi.stubGlobal('Worker', FakeWorker);
  startSpareWorker();
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test('the spare worker goes to the first who asks, and is then theirs to end', () => {
  expect(takeWorker()).toBe(started[0]);
  expect(takeWorker()).toBe(started[1]);
  started[0].dispatchEvent(new Event('error'));
  vi.runAllTimers();
  expect(started[0].terminate).not.toHaveBeenCalled();
});

test.each([
  ['has failed', () => started[0].dispatchEvent(new Event('error'))],
  ['nobody has wanted', () => vi.runAllTimers()],
])('one that %s is ended, and not handed out', (_, happen) => {
  happen();
  expect(started[0].terminate).toHaveBeenCalledOnce();
  expect(takeWorker()).toBe(started[1]);
});
