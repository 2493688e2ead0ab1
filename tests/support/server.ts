import fs from 'node:fs';
import path from 'node:path';
import { dataFolder } from '../../src/server/data-folder.ts';
import { callServer } from '../../src/server/supervisor/control.ts';
import { type Env, ROOT, runCli, scratchFolder, spawnServe } from './cli.ts';
import { clientsFor } from './clients.ts';
import { copyTemplate, createDatabase } from './databases.ts';

export { PASSWORD, type SignedIn } from './clients.ts';

/** A small schema for testing the server apart from the product's own. */
export const FIXTURE_MIGRATIONS = path.join(ROOT, 'tests/server/fixtures/migrations');

export interface ServerOptions {
  /** The product's own by default. */
  migrations?: string;
  /** Settings, as in docs/operating.md. Rate limits and automatic backups are off by default. */
  env?: Env;
  /** More flags for `serve`. */
  args?: string[];
  /** Use PGlite even when TEST_DATABASE_URL is set. */
  pglite?: boolean;
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;

/** Runs the built server on a free port, with a data folder and a database of its own. */
export async function startServer(options: ServerOptions = {}) {
  const { migrations = path.join(ROOT, 'supabase/migrations'), args = [] } = options;
  const dataDir = scratchFolder();
  const ownUrl = options.env?.DATABASE_URL;
  const adminUrl = options.pglite || ownUrl ? undefined : process.env.TEST_DATABASE_URL;
  const database = adminUrl ? await createDatabase(adminUrl) : undefined;
  if (!database && !ownUrl) await copyTemplate(dataDir, migrations);

  const env: Env = {
    TALLYWALL_MIGRATIONS: migrations,
    DATABASE_URL: database?.url ?? '',
    RATE_LIMIT_FACTOR: '0',
    BACKUPS_KEPT: '0',
    ...options.env,
  };
  const launch = (port: string) => spawnServe(['--port', port, '--data', dataDir, ...args], env);
  const removeData = async () => {
    await database?.drop();
    fs.rmSync(dataDir, { recursive: true, force: true });
  };
  const runs = [await launch('0').catch((error) => removeData().then(() => Promise.reject(error)))];
  const current = () => runs.at(-1)!;
  const { url } = current();
  const readKey = async (): Promise<string> =>
    (await (await fetch(`${url}/config.json`)).json()).supabaseKey;
  const key = await readKey();
  const { closeClients, ...clients } = clientsFor(url, key);

  /** Ends the server and keeps its data. Resolves to its exit code. */
  function kill(signal: NodeJS.Signals = 'SIGKILL') {
    current().child.kill(signal);
    return current().ended;
  }

  return {
    url,
    key,
    dataDir,
    env,
    ...clients,
    kill,
    pid: () => current().child.pid!,
    /** Everything printed so far, over all restarts: logs, and mail when SMTP_URL is unset. */
    output: () => runs.map((run) => run.printed.all).join(''),
    /** Runs SQL as the database's owner and returns the rows. */
    async sql<Row = Record<string, unknown>>(text: string, parameters?: unknown[]) {
      const call = callServer(dataFolder(dataDir));
      return (await (parameters ? call('sql', text, parameters) : call('sql', text))) as Row[];
    },
    /** Runs a command such as `backup` or `users` on this server's data. */
    cli: (command: string[], input?: string) => runCli([...command, '--data', dataDir], env, input),
    /** Starts again on the same port and data, after a clean stop unless it was killed. */
    async restart(changes: Env = {}) {
      await kill('SIGTERM');
      Object.assign(env, changes);
      runs.push(await launch(new URL(url).port));
    },
    /** Clients for the key as it is now, which restoring another server's backup changes. */
    reconnect: async () => clientsFor(url, await readKey()),
    /** Ends the server and its clients, and removes its data. */
    async stop() {
      await closeClients();
      await kill();
      await removeData();
    },
  };
}
