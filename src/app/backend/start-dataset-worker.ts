import { wrap } from 'comlink';
import type { WorkerDataset } from '../../client/datasets/worker-dataset.ts';
import type { RunningWorker } from '../../client/host.ts';
import { takeWorker } from './spare-worker.ts';

/** Longer than the slowest honest piece of work on the largest dataset. */
const SILENCE_LIMIT_MS = 60_000;
const PROBE_MS = 15_000;

/** A worker that runs out of memory or hangs raises no event, so it is also asked for signs of life. */
export function startDatasetWorker(onCrash: () => void): RunningWorker {
  const worker = takeWorker();
  const dataset = wrap<WorkerDataset>(worker);
  let unanswered = 0;

  worker.addEventListener('error', onCrash);
  worker.addEventListener('message', () => (unanswered = 0));
  const probe = setInterval(() => {
    unanswered += 1;
    if (unanswered * PROBE_MS > SILENCE_LIMIT_MS) onCrash();
    else void dataset.ping();
  }, PROBE_MS);

  return {
    dataset,
    terminate() {
      clearInterval(probe);
      worker.terminate();
    },
  };
}
