/** The backend's side of being supervised. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Database } from '../database/database.ts';
import type { FromBackend } from './protocol.ts';

const PULSE_EVERY_MS = 500;

export function tell(message: FromBackend): Promise<void> {
  return new Promise((sent) => process.send?.(message, () => sent()));
}

/** Watches from a thread of its own, because a query that never ends would block this one. */
export function dieWithParent(): void {
  const watch = `setInterval(() => {
    if (process.ppid !== ${process.ppid}) process.kill(process.pid, 'SIGKILL');
  }, 100)`;
  new Worker(watch, { eval: true }).unref();
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
}

/**
 * Silence gets this process restarted. That frees a stuck PGlite but does nothing for a
 * PostgreSQL that is down, so only PGlite's failures are met with silence.
 */
export async function keepPulse(database: Database): Promise<never> {
  for (;;) {
    const check = database.query('select 1').then(
      () => true,
      () => false,
    );
    while (database.kind === 'postgres') {
      if ((await Promise.race([check, sleep(2 * PULSE_EVERY_MS)])) !== undefined) break;
      await tell({ type: 'pulse', hasDatabase: false });
    }
    const hasDatabase = await check;
    if (hasDatabase || database.kind === 'postgres') await tell({ type: 'pulse', hasDatabase });
    await sleep(PULSE_EVERY_MS);
  }
}

/** Runs work that may rightly hold the database for longer than a hang would be allowed to. */
export async function whileBusy<T>(work: () => Promise<T>): Promise<T> {
  await tell({ type: 'busy', isBusy: true });
  try {
    return await work();
  } finally {
    await tell({ type: 'busy', isBusy: false });
  }
}
