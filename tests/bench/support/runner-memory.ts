import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { TestServer } from '../../support/server.ts';

const SAMPLE_EVERY_MS = 250;

/** The resident size of a server's own runner and of its workspaces' processes, together. */
export async function runnerMemory(server: TestServer) {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'pid=,ppid=,rss=,args=']);
  const processes = stdout.split('\n').map((line) => {
    const [id, parent, kilobytes, ...words] = line.trim().split(/\s+/);
    return { id: Number(id), parent: Number(parent), bytes: Number(kilobytes) * 1024, words };
  });
  const runner = processes.find((it) => it.parent === server.pid() && it.words.at(-1) === 'runner');
  assert(runner, 'The server has no runner.');
  const workspaces = processes.filter(({ parent }) => parent === runner.id);
  return workspaces.reduce((sum, { bytes }) => sum + bytes, runner.bytes);
}

/** The most that it was seen to take while some work was under way. */
export async function peakRunnerMemory(server: TestServer, work: () => Promise<unknown>) {
  let [peak, isWorking] = [0, true];
  async function sample() {
    while (isWorking) {
      await sleep(SAMPLE_EVERY_MS);
      peak = Math.max(peak, await runnerMemory(server));
    }
  }
  await Promise.all([sample(), work().finally(() => (isWorking = false))]);
  return peak;
}
