import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { dataFolder } from '../../src/server/data-folder.ts';
import { spawnCli, type Env } from './cli.ts';
import { clientsFor } from './clients.ts';
import { borrowServer } from './server-pool.ts';
import type { ServerOptions } from './server-process.ts';

export { PASSWORD, type SignedIn } from './clients.ts';
export { FIXTURE_MIGRATIONS } from './databases.ts';
export type { ServerOptions };

type Runner = ReturnType<typeof spawnCli>;
export type TestServer = Awaited<ReturnType<typeof startServer>>;

/** The built server, with no accounts and no data, for the caller alone until `stop`. */
export async function startServer(options: ServerOptions = {}) {
  const { server, giveBack } = await borrowServer(options);
  const { url, env, sql, output } = server;
  const readKey = async (): Promise<string> =>
    (await (await fetch(`${url}/config.json`)).json()).supabaseKey;
  const key = await readKey();
  const { closeClients, ...clients } = clientsFor(url, key);

  // A test that reaches the process or its folder may leave either in any state.
  let isSpent = false;
  function spend() {
    isSpent = true;
    return server;
  }
  const runners: Runner[] = [];
  let stopped: Promise<void> | undefined;

  const secretKey = (): string =>
    JSON.parse(fs.readFileSync(dataFolder(server.dataDir).secrets, 'utf8')).secretKey;

  async function stop() {
    for (const { child } of runners) child.kill('SIGKILL');
    await Promise.all([closeClients(), ...runners.map(({ ended }) => ended)]);
    await (isSpent ? server.remove() : giveBack());
  }

  return {
    url,
    key,
    env,
    sql,
    output,
    ...clients,
    get dataDir() {
      return spend().dataDir;
    },
    get pid() {
      return spend().pid;
    },
    get kill() {
      return spend().kill;
    },
    get restart() {
      return spend().restart;
    },
    get cli() {
      return spend().cli;
    },
    /** A client with the secret key, as a runner has. */
    withSecretKey: () => clients.client({}, secretKey()),
    /** Starts `tallywall runner` for this server, and waits until it has checked in. */
    async startRunner(settings: Env = {}) {
      const runner = spawnCli(['runner'], {
        SUPABASE_URL: url,
        SUPABASE_SECRET_KEY: secretKey(),
        ...settings,
      });
      runners.push(runner);
      const hasCheckedIn = async () => {
        const id = /"runner":"([^"]+)"/.exec(runner.printed.all)?.[1];
        return id && (await sql('select 1 from private.runners where id = $1', [id])).length > 0;
      };
      while (!(await hasCheckedIn())) {
        if (runner.child.exitCode !== null) throw new Error(runner.printed.all);
        await sleep(50);
      }
      return runner;
    },
    /** Clients for the key as it is now, which restoring another server's backup changes. */
    reconnect: async () => clientsFor(url, await readKey()),
    /** Ends the clients, and gives up the server and its data. */
    stop: () => (stopped ??= stop()),
  };
}
