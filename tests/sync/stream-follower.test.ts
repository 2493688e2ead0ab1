import { expect, onTestFinished, test, vi } from 'vitest';
import { StreamFollower } from '../../src/sync/stream-follower.ts';

test('a catch-up made early in a spent budget does not stand in for the one after it', async () => {
  vi.useFakeTimers();
  const log: { seq: number }[] = [];
  const applied: number[] = [];
  let channel;
  const follower = new StreamFollower({
    stream: 'stream',
    transport: {
      call: async (_name, { after }) => ({
        epoch: 'e',
        seq: log.length,
        topic: 't',
        changes: log.slice(after),
      }),
      listen(_topic, listener) {
        channel = listener;
        return () => {};
      },
    },
    replica: {
      seed: async () => {},
      apply: (changes) => void applied.push(...changes.map(({ seq }) => seq)),
    },
    onState: () => {},
  });
  onTestFinished(() => {
    follower.stop();
    vi.useRealTimers();
  });
  await vi.advanceTimersByTimeAsync(0);

  // The budget's last message comes without its change, which is fetched at once.
  log.push({ seq: 1 });
  channel.onMessage('change', { epoch: 'e', seq: 1, more: true });
  await vi.advanceTimersByTimeAsync(100);
  log.push({ seq: 2 });
  await vi.advanceTimersByTimeAsync(300);
  expect(applied).toEqual([1, 2]);
});
