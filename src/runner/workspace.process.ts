// The process that a runner starts for a workspace. It ends when its runner does.
import { once } from 'node:events';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import type { WorkerDataset } from '../client/datasets/worker-dataset.ts';
import type { RunningWorker } from '../client/host.ts';
import { connect } from './backend.ts';
import type { Log, Orders, Report, SourceOrders } from './protocol.ts';
import { WorkspaceJobs } from './workspace.ts';

const PULSE_MS = 500;
const DATASET_THREAD = path.join(import.meta.dirname, 'runner-dataset.js');
const SOURCE_THREAD = path.join(import.meta.dirname, 'runner-source.js');

const report = (message: Report): void => void process.send?.(message, () => {});

const log: Log = {
  info: (fields, message) => report({ type: 'log', level: 'info', fields, message }),
  warn: (fields, message) => report({ type: 'log', level: 'warn', fields, message }),
};
console.error = (error: unknown) => log.warn({ error: String(error) }, 'A stream failed to apply');

/** Each thread, and when it was sent a ping that it has yet to answer. */
const workers = new Map<RunningWorker, number | undefined>();

function startWorker(onCrash: () => void): RunningWorker {
  const { port1, port2 } = new MessageChannel();
  const thread = new Worker(DATASET_THREAD, { workerData: port2, transferList: [port2 as never] });
  const worker: RunningWorker = {
    dataset: wrap<WorkerDataset>(port1),
    terminate() {
      workers.delete(worker);
      void thread.terminate();
    },
  };
  thread.on('error', (error) => {
    log.warn({ error: String(error) }, 'A dataset’s thread crashed');
    onCrash();
  });
  workers.set(worker, undefined);
  return worker;
}

async function inSourceThread(workerData: SourceOrders): Promise<void> {
  await once(new Worker(SOURCE_THREAD, { workerData }), 'exit');
}

setInterval(() => {
  const now = performance.now();
  const busyMs = Math.max(0, ...[...workers.values()].map((pingedAt) => now - (pingedAt ?? now)));
  report({ type: 'pulse', bytes: process.memoryUsage.rss(), busyMs });
  for (const [worker, pingedAt] of workers) {
    if (pingedAt !== undefined) continue;
    workers.set(worker, now);
    void worker.dataset.ping().then(() => workers.has(worker) && workers.set(worker, undefined));
  }
}, PULSE_MS);

let jobs: WorkspaceJobs | undefined;
process.on('disconnect', () => process.exit());
// The runner may have gone while this was loading.
if (!process.connected) process.exit();
process.on('message', ({ backend, outside, ...orders }: Orders) => {
  const { id: lease } = orders.lease;
  jobs ??= new WorkspaceJobs(orders.lease, {
    connect: () => connect(backend),
    startWorker,
    fetchSource: (task, id) => inSourceThread({ backend, outside, lease, task, id }),
    outside,
    log,
  });
  jobs.follow(orders);
});
