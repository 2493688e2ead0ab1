import os from 'node:os';
import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/chromium.js';

export default defineConfig({
  testDir: 'e2e',
  testIgnore: process.env.TEST_TELEVISIONS ? [] : ['televisions.spec.ts'],
  globalSetup: './e2e/support/global-setup.ts',
  fullyParallel: true,
  // One more than the cores, because a test spends part of its time waiting.
  workers: Math.min(6, os.availableParallelism() + 1),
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
      executablePath: findChromium(),
      args: [
        // A name that is not localhost gives a page the limits of plain HTTP on a LAN.
        '--host-resolver-rules=MAP tallywall.test 127.0.0.1',
        // With no graphics card, imitating one costs more than drawing directly.
        '--disable-gpu',
      ],
    },
  },
});
