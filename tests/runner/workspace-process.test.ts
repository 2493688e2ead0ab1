import { fork } from 'node:child_process';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../support/cli.ts';

test('a workspace’s process ends if its runner went while it was starting', async () => {
  // This holds up its own code until the runner is gone.
  const late = `data:text/javascript,await new Promise((done) => process.on('disconnect', done).send(''))`;
  const child = fork(path.join(ROOT, 'dist/node/runner-workspace.js'), {
    execArgv: ['--import', late],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  child.once('message', () => child.disconnect());
  await expect.poll(() => child.exitCode).toBe(0);
});
