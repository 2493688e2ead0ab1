/** The backend's side of being supervised. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Database } from '../database/database.ts';
import { log } from '../log.ts';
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

/** Silence gets this process restarted, which is the only way to free a stuck PGlite. */
async function pulsePglite(database: Database): Promise<void> {
  try {
    await database.query('select 1');
  } catch (err) {
    log.error({ err }, 'The database has failed');
    process.exit(1);
  }
  await tell({ type: 'pulse', hasDatabase: true });
}

/** A restart would do nothing for a PostgreSQL that is down, so the pulse goes on without it. */
async function pulsePostgres(database: Database): Promise<void> {
  const check = database.query('select 1').then(
    () => true,
    () => false,
  );
  for (let answer: boolean | undefined; answer === undefined;) {
    answer = await Promise.race([check, sleep(2 * PULSE_EVERY_MS, undefined)]);
    await tell({ type: 'pulse', hasDatabase: answer === true });
  }
}

/** Pulses until `signal` says that the database is being closed. */
export async function keepPulse(database: Database, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await (database.kind === 'pglite' ? pulsePglite(database) : pulsePostgres(database));
    await sleep(PULSE_EVERY_MS);
  }
}

/** Tells the supervisor not to take silence for a hang while `work` runs. */
export async function whileBusy<T>(work: () => Promise<T>): Promise<T> {
  await tell({ type: 'busy', isBusy: true });
  try {
    return await work();
  } finally {
    await tell({ type: 'busy', isBusy: false });
  }
}
