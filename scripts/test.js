// npm test: every check, from a fresh clone.
import fs from 'node:fs';
import { findChromium } from './chromium.js';
import { attempt, installIfNeeded, run } from './project.js';

function hasChromium() {
  const found = findChromium();
  if (found) return fs.existsSync(found);
  return attempt('playwright', ['install', '--only-shell', 'chromium']);
}

installIfNeeded();
run('npm', ['run', '--silent', 'lint']);
run('vitest', ['run']);

if (!hasChromium()) {
  console.error('The browser tests need Chromium. Install it (on Debian: apt install chromium),');
  console.error('or set CHROMIUM_PATH to the program of any Chrome or Chromium.');
  process.exit(1);
}
run('playwright', ['test']);
