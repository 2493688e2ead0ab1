// Shared by the scripts here. They must run before anything is installed, so they import only Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '..');
export const CLI = path.join(ROOT, 'dist/node/cli.js');

/** The same for both builds: each takes seconds, and a finer list would go out of date unseen. */
const INPUTS = ['package.json', 'package-lock.json', 'vite.config.ts', 'scripts', 'src', 'public'];

/** Runs a command in the project, with its tools on the path. Returns whether it succeeded. */
export function attempt(command, args, env = {}) {
  const PATH = [path.join(ROOT, 'node_modules/.bin'), process.env.PATH].join(path.delimiter);
  const shell = process.platform === 'win32';
  const options = { cwd: ROOT, stdio: 'inherit', shell, env: { ...process.env, PATH, ...env } };
  return spawnSync(command, args, options).status === 0;
}

export function run(command, args, env) {
  if (attempt(command, args, env)) return;
  console.error(`Failed: ${command} ${args.join(' ')}`);
  process.exit(1);
}

function readJson(file) {
  const target = path.join(ROOT, file);
  return fs.existsSync(target) ? JSON.parse(fs.readFileSync(target, 'utf8')) : undefined;
}

export function isInstalled(name) {
  return fs.existsSync(path.join(ROOT, 'node_modules', name));
}

export function installIfNeeded() {
  const { packages } = readJson('package-lock.json');
  const wanted = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies });
  const isCurrent = (name) =>
    readJson(`node_modules/${name}/package.json`)?.version ===
    packages[`node_modules/${name}`].version;
  if (wanted.every(isCurrent)) return;
  run('npm', [
    'ci',
    '--no-global',
    '--include=dev',
    '--ignore-scripts',
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
  ]);
}

function filesIn(entry) {
  const stats = fs.statSync(path.join(ROOT, entry), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [entry] : [];
  const names = fs.readdirSync(path.join(ROOT, entry)).sort();
  return names.flatMap((name) => filesIn(path.join(entry, name)));
}

/** Builds `node` or `web` unless dist/ already holds a build of the same sources. */
export function buildIfStale(target) {
  const hash = createHash('sha256');
  for (const file of INPUTS.flatMap(filesIn)) {
    hash.update(file).update(fs.readFileSync(path.join(ROOT, file)));
  }
  const sources = hash.digest('hex');
  const stamp = `dist/${target}/.sources.json`;
  if (readJson(stamp) === sources) return;

  const mode = target === 'node' ? 'node' : 'production';
  run('vite', ['build', '--mode', mode, '--logLevel', 'warn'], { NODE_ENV: 'production' });
  fs.writeFileSync(path.join(ROOT, stamp), JSON.stringify(sources));
}

/** Imports a file of the project through Vite, since Node 20 cannot read TypeScript. */
export async function importTypeScript(file) {
  const { runnerImport } = await import('vite');
  return (await runnerImport(path.join(ROOT, file))).module;
}
