import { defineConfig } from '@playwright/test';
import config from '../../playwright.config.ts';

/** Benchmarks that need a browser. They use the browser tests' fixtures, and are not among them. */
export default defineConfig(config, {
  testDir: '.',
  testMatch: 'soak.ts',
  globalSetup: '../../e2e/support/build.ts',
  timeout: 0,
});
