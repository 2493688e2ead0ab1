import { defineConfig } from '@playwright/test';
import { existsSync } from 'node:fs';
import path from 'node:path';

function chromiumOnPath(): string | undefined {
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => path.join(folder, name)))
    .find(existsSync);
}

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/support/build.ts',
  // Each test has a server and several browsers of its own, which is work enough for two cores.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1440, height: 900 },
    locale: 'en-US',
    timezoneId: 'UTC',
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH || chromiumOnPath(),
      // A name that is not localhost gives a page the limits of plain HTTP on a LAN.
      args: ['--host-resolver-rules=MAP tallywall.test 127.0.0.1'],
    },
  },
});
