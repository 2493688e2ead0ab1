import { expect, test } from 'vitest';
import { Pace } from '../../src/app/presence/pace.ts';

/** Sends and deliveries a second, over the second minute in which some tabs talk all they may. */
function messagesPerSecond(tabs: number, talkers: number) {
  const paces = Array.from({ length: talkers }, () => ({ pace: new Pace(), freeAt: 0 }));
  let messages = 0;
  for (let now = 0; now < 120_000; now += 10) {
    for (const [index, talker] of paces.entries()) {
      if (talker.freeAt > now) continue;
      for (const other of paces) if (other !== talker) other.pace.heard(String(index), now);
      talker.freeAt = now + talker.pace.pauseMs(tabs - 1, now);
      if (now >= 60_000) messages += tabs;
    }
  }
  return messages / 60;
}

test.each([
  [2, 2],
  [5, 1],
  [5, 5],
  [20, 20],
])('a room of %i with %i talking uses its budget and little more', (tabs, talkers) => {
  expect(messagesPerSecond(tabs, talkers)).toBeGreaterThan(33);
  expect(messagesPerSecond(tabs, talkers)).toBeLessThan(45);
});
