// Runs the backend's tests and the main browser test again, on PostgreSQL.
import { startCluster } from '../tests/support/postgres-cluster.js';
import { run } from '../scripts/project.js';

const cluster = await startCluster();
process.on('exit', () => cluster.remove());
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const env = { TEST_DATABASE_URL: cluster.url };
run(
  'vitest',
  ['run', 'tests/server', 'tests/database', 'tests/runner', 'tests/cli/backup', 'tests/cli/users'],
  env,
);
run('playwright', ['test', 'e2e/main-job.spec.ts'], env);
