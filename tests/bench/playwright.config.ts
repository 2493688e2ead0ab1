import { defineConfig } from '@playwright/test';
import config from '../../playwright.config.ts';
import { findChromium } from '../../scripts/chromium.js';

process.env.AS_SHIPPED = '1';

/** Benchmarks that need a browser. They use the browser tests' fixtures, and are not among them. */
export default defineConfig(config, {
  testDir: '.',
  testMatch: '*soak.ts',
  globalSetup: '../../e2e/support/global-setup.ts',
  timeout: 0,
  use: { launchOptions: { executablePath: findChromium({ wholeBrowser: true }) } },
});
