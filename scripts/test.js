// npm test: every check, from a fresh clone.
import fs from 'node:fs';
import path from 'node:path';
import { attempt, installIfNeeded, run } from './project.js';

function onPath(names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return candidates.find((file) => fs.existsSync(file));
}

async function findChromium() {
  const given = process.env.CHROMIUM_PATH;
  if (given) return fs.existsSync(given) ? given : undefined;
  const system = onPath(['chromium', 'chromium-browser', 'google-chrome']);
  if (system) return system;

  const { chromium } = await import('@playwright/test');
  const own = chromium.executablePath();
  const isThere =
    fs.existsSync(own) || attempt('playwright', ['install', '--no-shell', 'chromium']);
  return isThere ? own : undefined;
}

installIfNeeded();
run('prettier', ['--check', '--log-level', 'warn', '.']);
run('oxlint', []);
run('tsc', []);
run('vitest', ['run']);

const CHROMIUM_PATH = await findChromium();
if (!CHROMIUM_PATH) {
  console.error('The browser tests need Chromium. Install it (on Debian: apt install chromium),');
  console.error('or set CHROMIUM_PATH to the program of any Chrome or Chromium.');
  process.exit(1);
}
run('playwright', ['test'], { CHROMIUM_PATH });
