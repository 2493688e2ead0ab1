import '../polyfills.ts';
import { expose } from 'comlink';
import { WorkerDataset } from '../../client/datasets/worker-dataset.ts';
import { datasetCache } from './dataset-cache.ts';

expose(new WorkerDataset(datasetCache));
