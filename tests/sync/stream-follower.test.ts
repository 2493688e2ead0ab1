import { expect, onTestFinished, test, vi } from 'vitest';
import { StreamFollower } from '../../src/sync/stream-follower.ts';

/** A follower of a log that the test writes, by a clock that the test moves. */
function following() {
  vi.useFakeTimers();
  const stream = { log: [] as { seq: number }[], more: undefined, channel: undefined };
  const applied: number[] = [];
  const follower = new StreamFollower({
    stream: 'stream',
    transport: {
      call: async (_name, { after }) => ({
        epoch: 'e',
        seq: stream.log.length,
        topic: 't',
        changes: stream.log.slice(after),
        more: stream.more,
      }),
      listen(_topic, listener) {
        stream.channel = listener;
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
  return { stream, applied };
}

test('a catch-up made early in a spent budget does not stand in for the one after it', async () => {
  const { stream, applied } = following();
  await vi.advanceTimersByTimeAsync(0);

  // The budget's last message comes without its change, which is fetched at once.
  stream.log.push({ seq: 1 });
  stream.channel.onMessage('change', { epoch: 'e', seq: 1, more: true });
  await vi.advanceTimersByTimeAsync(100);
  stream.log.push({ seq: 2 });
  await vi.advanceTimersByTimeAsync(300);
  expect(applied).toEqual([1, 2]);
});

test('who joins while the budget is spent fetches what follows without a message', async () => {
  const { stream, applied } = following();
  await vi.advanceTimersByTimeAsync(0);

  stream.more = true;
  stream.channel.onJoined(true);
  await vi.advanceTimersByTimeAsync(100);
  stream.more = undefined;
  stream.log.push({ seq: 1 });
  await vi.advanceTimersByTimeAsync(300);
  expect(applied).toEqual([1]);
});
