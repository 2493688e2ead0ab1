import fs from 'node:fs';
import os from 'node:os';
import { defineConfig } from 'vitest/config';
import { nodeFlags } from './tests/support/shortcuts.ts';

/** These need a PostgreSQL server or the package registry. `.ci/run` provides for both. */
const unprovidedFor = [
  ...(process.env.TEST_DATABASE_URL ? [] : ['**/*.postgres.test.ts']),
  ...(process.env.TEST_INSTALL ? [] : ['tests/cli/install.test.ts']),
];

/** A file that replaces a module or the globals gets a process of its own. */
const invasive = fs
  .readdirSync('tests', { recursive: true, encoding: 'utf8' })
  .map((name) => `tests/${name.replaceAll('\\', '/')}`)
  .filter((file) => /\.test\.tsx?$/.test(file))
  .filter((file) => /vi\.(mock|doMock)\(|@vitest-environment/.test(fs.readFileSync(file, 'utf8')));

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'shared',
          // Files take turns in a process, and so share its loaded modules and its idle servers.
          isolate: false,
          include: ['tests/**/*.test.{ts,tsx}'],
          exclude: invasive,
        },
      },
      { extends: true, test: { name: 'isolated', include: invasive } },
    ],
    exclude: unprovidedFor,
    globalSetup: 'tests/support/global-setup.ts',
    setupFiles: 'tests/support/file-setup.ts',
    execArgv: nodeFlags(),
    // One more than the cores, because a test spends part of its time waiting. A server takes 500 MB.
    maxWorkers: Math.min(6, os.availableParallelism() + 1),
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
