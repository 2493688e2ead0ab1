import { workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import { WorkerDataset } from '../client/datasets/worker-dataset.ts';

expose(new WorkerDataset(), workerData as MessagePort);
