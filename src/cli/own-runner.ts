import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import type { RunnerStatus } from '../model/runner.ts';
import { connect, type BackendAddress } from '../runner/backend.ts';
import { log } from '../server/log.ts';
import { backoffMs, Sleeper } from '../sync/retry.ts';
import { supabaseTransport } from '../sync/supabase-transport.ts';

/** The bundle puts it beside the file that this code ends up in. */
const CLI = path.join(import.meta.dirname, 'cli.js');
/** One that lasted this long did not fail for the same reason as the one before. */
const GOOD_RUN_MS = 60_000;
const STOP_WITHIN_MS = 3000;
const HEALTH_TIMEOUT_MS = 2000;

/**
 * Keeps a runner going beside the server, and returns the function that stops it. `backend` is read
 * at each start, since restoring a backup may change the key.
 */
export function superviseRunner(
  backend: () => BackendAddress,
  siteUrl: string,
): () => Promise<void> {
  const sleeper = new Sleeper();
  let child: ChildProcess | undefined;
  let isStopping = false;

  async function keepRunning(): Promise<void> {
    for (let failures = 0; !isStopping;) {
      const { url, key } = backend();
      const startedAt = Date.now();
      // The key goes by the environment, where other users of the machine cannot see it.
      const env = {
        ...process.env,
        SITE_URL: siteUrl,
        SUPABASE_URL: url,
        SUPABASE_SECRET_KEY: key,
      };
      child = fork(CLI, ['runner'], { env, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
      log.debug({ pid: child.pid }, 'Started the runner');
      const [code, signal] = (await once(child, 'exit').catch(() => [])) as unknown[];
      if (isStopping) return;

      log.warn({ code, signal }, 'The runner ended, and will be started again');
      if (Date.now() - startedAt > GOOD_RUN_MS) failures = 0;
      await sleeper.sleep(backoffMs(failures++));
    }
  }
  const running = keepRunning();

  return async () => {
    isStopping = true;
    sleeper.wake();
    child?.kill();
    const deadline = setTimeout(() => child?.kill('SIGKILL'), STOP_WITHIN_MS);
    await running;
    clearTimeout(deadline);
  };
}

/** How the installation's runners are doing, its own or any others. */
export async function runnerHealth(
  backend: BackendAddress,
): Promise<RunnerStatus['state'] | 'unknown'> {
  const timeout = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
  return supabaseTransport(connect(backend))
    .call('read_runner_health', {}, timeout)
    .then(
      ({ state }) => state,
      () => 'unknown',
    );
}
