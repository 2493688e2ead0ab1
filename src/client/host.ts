import type { Remote } from 'comlink';
import type { OutboxStorage } from '../sync/outbox.ts';
import type { Transport } from '../sync/transport.ts';
import type { DatasetCache } from './datasets/cache.ts';
import type { WorkerDataset } from './datasets/worker-dataset.ts';

/** A thread that serves one `WorkerDataset`. */
export interface RunningWorker {
  dataset: Remote<WorkerDataset>;
  terminate(): void;
}

/** All that the client needs of the program that it runs in. */
export interface Host {
  transport: Transport;
  /** Milliseconds since the epoch, by the server's clock if that is known. */
  now(): number;
  /** False only if the machine knows that it has no network. */
  hasNetwork(): boolean;
  startWorker(onCrash: () => void): RunningWorker;
  outboxStorage(userId: string): OutboxStorage;
  /** The one that its workers read and write. Without it, each dataset is loaded afresh. */
  datasetCache?: DatasetCache;
  /** Resolves when the download of a large dataset may begin. */
  beforeLargeLoad?: () => Promise<void>;
}
