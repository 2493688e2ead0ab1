import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { nodeFlags } from './shortcuts.ts';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const CLI = path.join(ROOT, 'dist/node/cli.js');

export type Env = Record<string, string | undefined>;

/** Settings that the developer's shell may hold for a real server, which no test must reach. */
const NO_REAL_SERVICES = { DATABASE_URL: '', SMTP_URL: '', SITE_URL: '' };

/** A test's process may be killed with no warning, so each command that it starts watches it. */
const DIE_WITH_TEST = `--import=data:text/javascript,${encodeURIComponent(`
  const isOurs = () => process.ppid === ${process.pid};
  if (isOurs()) setInterval(() => isOurs() || process.kill(process.pid, 'SIGKILL'), 200).unref();
`)}`;

export function scratchFolder(parent = process.env.TEST_SCRATCH ?? os.tmpdir()) {
  return fs.mkdtempSync(path.join(parent, 'tallywall-'));
}

/** Starts the built command line and collects what it prints. */
export function spawnCli(args: string[], env: Env = {}, cli = CLI) {
  const child = spawn(process.execPath, [...nodeFlags(), DIE_WITH_TEST, cli, ...args], {
    env: { ...process.env, NODE_ENV: 'production', ...NO_REAL_SERVICES, ...env },
  });
  const printed = { stdout: '', stderr: '', all: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      printed[stream] += text;
      printed.all += text;
    });
  }
  // The backend process shares the pipes, so they close only when it has ended too.
  const ended = once(child, 'close').then(([code]) => code as number | null);
  return { child, printed, ended };
}

export async function runCli(args: string[], env: Env = {}, input = '') {
  const { child, printed, ended } = spawnCli(args, env);
  child.stdin.end(input);
  return { code: await ended, stdout: printed.stdout, stderr: printed.stderr };
}

/** Runs `tallywall serve` and waits for the address that it prints. */
export async function spawnServe(args: string[], env: Env = {}, cli = CLI) {
  const serving = spawnCli(['serve', ...args], env, cli);
  const url = await new Promise<string>((resolve, reject) => {
    serving.child.stdout.on('data', () => {
      const address = /ready at (\S+)\n/.exec(serving.printed.stdout)?.[1];
      if (address) resolve(address);
    });
    void serving.ended.then(() => reject(new Error(`The server ended:\n${serving.printed.all}`)));
  });
  return { ...serving, url };
}
