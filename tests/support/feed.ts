import { exec } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { CLI, scratchFolder } from './cli.ts';
import type { TestServer } from './server.ts';
import { call, storedRows, type Team } from './team.ts';

/** A new key for a dataset, and ways to use it. */
export async function feedFor(server: TestServer, team: Team, dataset: string, part?: string) {
  const key: string = await call(team.owner, 'create_feed_key', { dataset, label: 'Script', part });
  return {
    dataset,
    key,
    /** Anything but a string is sent as JSON. */
    post: async (body: unknown, query = '', headers = {}) => {
      const response = await fetch(`${server.url}/functions/v1/ingest?${query}`, {
        method: 'POST',
        headers: { Authorization: `Bearer ${key}`, ...headers },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      });
      return { status: response.status, headers: response.headers, body: await response.json() };
    },
    rows: async () => (await storedRows(server, dataset)).map(([, cells]) => Object.values(cells)),
    described: async () =>
      (await team.owner.from('datasets').select().eq('id', dataset).single()).data,
  };
}

const INTERPRETERS = {
  sh: ['snippet.sh', `bash -ec 'tallywall() { node "$TALLYWALL_CLI" "$@"; }; . ./snippet.sh'`],
  js: ['snippet.mjs', 'node snippet.mjs'],
  python: ['snippet.py', 'python3 snippet.py'],
};

/** Runs a snippet as its reader would, in an empty folder, and returns what it printed. */
export async function runSnippet(language: string, code: string, env = {}) {
  const [file, command] = INTERPRETERS[language];
  const cwd = scratchFolder();
  fs.writeFileSync(path.join(cwd, file), code);
  try {
    const options = { cwd, env: { ...process.env, no_proxy: '*', TALLYWALL_CLI: CLI, ...env } };
    return (await promisify(exec)(command, options)).stdout;
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}
