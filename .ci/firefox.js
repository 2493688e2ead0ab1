// Does the main job in Firefox. Playwright drives only its own build of it, so Puppeteer does this.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { launch } from 'puppeteer-core';
import { buildIfStale, importTypeScript } from '../scripts/project.js';

buildIfStale('node');
buildIfStale('web');
const { scratchFolder, spawnServe } = await importTypeScript('tests/support/cli.ts');

const folder = scratchFolder();
process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
const file = path.join(folder, 'orders.csv');
fs.writeFileSync(
  file,
  'Order,Day,Region,Amount\nA-1,2026-01-05,North,120\nA-2,2026-01-06,South,245\nA-3,2026-01-07,North,400\n',
);

const complaints = [];

/** A window of its own, since a tab in the background is not drawn. */
async function open(browser, url) {
  const page = await browser.newPage({ type: 'window' });
  page.setDefaultTimeout(90_000);
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (entry) => entry.type() === 'error' && complaints.push(entry.text()));
  await page.evaluateOnNewDocument(`
    addEventListener('securitypolicyviolation', (event) => console.error('Blocked', event.blockedURI))
  `);
  await page.goto(url);
  return page;
}

const shows = (page, text) => page.waitForSelector(`figure ::-p-text(${text})`);

async function doMainJob(browser, url) {
  const page = await open(browser, `${url}/sign-up`);
  await page.locator('input[autocomplete=name]').fill('Ada');
  await page.locator('input[type=email]').fill('ada@example.com');
  await page.locator('input[type=password]').fill('a long enough password');
  await page.keyboard.press('Enter');

  await (await page.waitForSelector('input[type=file]')).uploadFile(file);
  await page.locator('[role=dialog] button::-p-text(Import)').click();
  await shows(page, '765');
  const second = await open(browser, page.url());
  await shows(second, '765');

  await page.bringToFront();
  await page.locator('aside a[href^="/datasets/"]').click();
  await page.locator('[aria-rowindex="2"] [aria-colindex="5"]').click();
  await page.keyboard.type('320');
  await page.keyboard.press('Enter');
  await shows(second, '965');
}

const server = await spawnServe(['--port', '0', '--data', path.join(folder, 'data')]);
const browser = await launch({
  browser: 'firefox',
  executablePath: process.env.FIREFOX_PATH ?? '/usr/bin/firefox-esr',
  defaultViewport: { width: 1440, height: 900 },
});
try {
  await doMainJob(browser, server.url);
  assert.deepEqual(complaints, []);
  console.log(`The main job works in ${await browser.version()}.`);
} finally {
  await browser.close();
  server.child.kill();
  await server.ended;
}
