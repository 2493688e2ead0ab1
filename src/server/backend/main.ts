/**
 * The backend process: the database, Lite and uploads. It runs apart from the sockets, so that a
 * long import or a password hash delays no heartbeat, and so that it can be ended if it hangs.
 */
import type { Database } from '../database/database.ts';
import { toFailure } from '../errors.ts';
import { captureConsole } from '../lite/quiet-console.ts';
import { log } from '../log.ts';
import { type Backend, startBackend } from './backend.ts';
import type { Launch } from './context.ts';
import { openDatabase } from './open-database.ts';
import type { ToBackend } from './protocol.ts';
import { dieWithParent, tell } from './supervision.ts';

let database: Database | undefined;
let backend: Backend | undefined;

async function start(launch: Launch): Promise<void> {
  log.level = launch.settings.LOG_LEVEL;
  try {
    database = await openDatabase(launch);
    backend = await startBackend(launch, database);
    await tell({ type: 'ready', endpoint: backend.endpoint });
  } catch (error) {
    await tell({ type: 'failed', failure: toFailure(error) });
    await stop();
  }
}

async function answer({ id, name, args }: Extract<ToBackend, { type: 'call' }>): Promise<void> {
  try {
    const operation = backend?.operations[name] as (...args: unknown[]) => Promise<unknown>;
    await tell({ type: 'answer', id, result: await operation(...args) });
  } catch (error) {
    await tell({ type: 'answer', id, failure: toFailure(error) });
  }
}

async function stop(): Promise<void> {
  try {
    await backend?.windDown();
    await database?.close();
  } finally {
    process.exit(0);
  }
}

dieWithParent();
captureConsole();
// Ctrl-C and systemd signal both processes. The front one finishes its requests, then says stop.
process.on('SIGINT', () => {}).on('SIGTERM', () => {});
process.on('unhandledRejection', (err) => log.error({ err }, 'A task failed'));
process.on('uncaughtException', (err) => {
  log.error({ err }, 'The backend crashed');
  process.exit(1);
});
process.on('message', (message: ToBackend) => {
  if (message.type === 'start') void start(message.launch);
  else if (message.type === 'call') void answer(message);
  else void stop();
});
