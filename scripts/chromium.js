// Finds the Chromium that the browser tests and the benchmarks drive.
import fs from 'node:fs';
import path from 'node:path';

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];

/** The same engine with no browser around it, which opens a page for far less. */
const HEADLESS_SHELL = 'chromium-headless-shell';

/** Undefined leaves Playwright to use the one that it has downloaded. */
export function findChromium({ wholeBrowser = false } = {}) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const names = wholeBrowser ? BROWSERS : [HEADLESS_SHELL, ...BROWSERS];
  const files = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return process.env.CHROMIUM_PATH || files.find((file) => fs.existsSync(file));
}
