import { clientsFor } from './clients.ts';
import { borrowServer } from './server-pool.ts';
import type { ServerOptions } from './server-process.ts';

export { PASSWORD, type SignedIn } from './clients.ts';
export { FIXTURE_MIGRATIONS } from './databases.ts';
export type { ServerOptions };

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
  let stopped: Promise<void> | undefined;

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
    /** Clients for the key as it is now, which restoring another server's backup changes. */
    reconnect: async () => clientsFor(url, await readKey()),
    /** Ends the clients, and gives up the server and its data. */
    stop: () => (stopped ??= closeClients().then(() => (isSpent ? server.remove() : giveBack()))),
  };
}
