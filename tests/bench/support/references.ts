import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../support/cli.ts';

/**
 * Installs another product into a folder of its own, once, and gives that folder's `index.mjs`.
 * Each brings dozens of packages, which is why none is among the project's own.
 */
export function installReference(name: string, spec: string, index: string): string {
  const folder = path.join(ROOT, '.bench', name);
  const file = path.join(folder, 'index.mjs');
  if (fs.existsSync(file)) return file;
  fs.mkdirSync(folder, { recursive: true });
  const flags = ['--prefix', '.', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync('npm', ['install', ...flags, spec], { cwd: folder });
  fs.writeFileSync(file, index);
  return file;
}
