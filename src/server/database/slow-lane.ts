/**
 * PGlite works on the thread that reads requests, and a request takes several turns of the event
 * loop to reach it. With a batch run in each turn, an edit would wait for three.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from './database.ts';

/** Enough to accept a connection, read its request and check its token. */
const TURNS_BETWEEN = 4;

async function letRequestsIn(): Promise<void> {
  for (let turn = 0; turn < TURNS_BETWEEN; turn++) await sleep(1);
}

export function slowLane(): Database['givingWay'] {
  let clear = Promise.resolve();
  return (work) => {
    const done = clear.then(work);
    clear = done.then(letRequestsIn, letRequestsIn);
    return done;
  };
}
