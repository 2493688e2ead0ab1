import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { startServer } from '../support/server.ts';
import { foundTeam } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const team = await foundTeam(server);

test('a later dataset has a greater id, in the form of a random one', async () => {
  const earlier = await team.createDataset('Earlier', {});
  // An id tells the time in tenths of a second.
  await sleep(150);
  const later = await team.createDataset('Later', {});
  expect(later > earlier).toBe(true);
  expect(later).toMatch(/^fff[\da-f]{5}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
});
