import os from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.{ts,tsx}'],
    // These need a PostgreSQL server or the package registry. `.ci/run` provides for both.
    exclude: [
      ...(process.env.TEST_DATABASE_URL ? [] : ['**/*.postgres.test.ts']),
      ...(process.env.TEST_INSTALL ? [] : ['tests/cli/install.test.ts']),
    ],
    globalSetup: 'tests/support/global-setup.ts',
    // Most files start a server, which takes about 500 MB.
    maxWorkers: Math.min(4, os.availableParallelism()),
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
