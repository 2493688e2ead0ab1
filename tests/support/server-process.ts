import fs from 'node:fs';
import { dataFolder } from '../../src/server/data-folder.ts';
import { callServer } from '../../src/server/supervisor/control.ts';
import { type Env, runCli, scratchFolder, spawnServe } from './cli.ts';
import { copyTemplate, createDatabase, PRODUCT_MIGRATIONS } from './databases.ts';
import { quickSettings } from './shortcuts.ts';

export interface ServerOptions {
  /** The product's own by default. */
  migrations?: string;
  /** Settings, as in docs/operating.md. Rate limits, clean-up and backups are off by default. */
  env?: Env;
  /** More flags for `serve`. */
  args?: string[];
  /** Use PGlite even when TEST_DATABASE_URL is set. */
  pglite?: boolean;
  /** Where to make the data folder. */
  parent?: string;
}

export type ServerProcess = Awaited<ReturnType<typeof launchServer>>;

/** Runs the built server on a free port, with a data folder and a database of its own. */
export async function launchServer(options: ServerOptions) {
  const { migrations = PRODUCT_MIGRATIONS, args = [] } = options;
  const dataDir = scratchFolder(options.parent);
  const ownUrl = options.env?.DATABASE_URL;
  const adminUrl = options.pglite || ownUrl ? undefined : process.env.TEST_DATABASE_URL;
  const database = adminUrl ? await createDatabase(adminUrl) : undefined;
  if (!database && !ownUrl) await copyTemplate(dataDir, migrations);

  const env: Env = {
    TALLYWALL_MIGRATIONS: migrations,
    DATABASE_URL: database?.url ?? '',
    RATE_LIMIT_FACTOR: '0',
    BACKUPS_KEPT: '0',
    RUNNER: 'false',
    ...quickSettings(),
    ...options.env,
  };
  const launch = (port: string) => spawnServe(['--port', port, '--data', dataDir, ...args], env);
  async function removeData() {
    await database?.drop();
    fs.rmSync(dataDir, { recursive: true, force: true });
  }
  const runs = [await launch('0').catch((error) => removeData().then(() => Promise.reject(error)))];
  const current = () => runs.at(-1)!;
  const { url } = current();

  /** Ends the server and keeps its data. Resolves to its exit code. */
  function kill(signal: NodeJS.Signals = 'SIGKILL') {
    current().child.kill(signal);
    return current().ended;
  }

  return {
    url,
    dataDir,
    env,
    kill,
    pid: () => current().child.pid!,
    /** Everything printed so far, over all restarts: logs, and mail when SMTP_URL is unset. */
    output: () => runs.map((run) => run.printed.all).join(''),
    forgetOutput: () => runs.forEach((run) => (run.printed.all = '')),
    /** Runs SQL as the database's owner and returns the rows. */
    sql: async <Row = Record<string, unknown>>(text: string, parameters?: unknown[]) => {
      const call = callServer(dataFolder(dataDir));
      return (await (parameters ? call('sql', text, parameters) : call('sql', text))) as Row[];
    },
    /** Runs a command such as `backup` or `users` on this server's data. */
    cli: (command: string[], input?: string) => runCli([...command, '--data', dataDir], env, input),
    /** Starts again on the same port and data, after a clean stop unless it was killed. */
    restart: async (changes: Env = {}) => {
      await kill('SIGTERM');
      Object.assign(env, changes);
      runs.push(await launch(new URL(url).port));
    },
    async remove() {
      await kill();
      await removeData();
    },
  };
}
