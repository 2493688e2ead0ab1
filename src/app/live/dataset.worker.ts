import { expose } from 'comlink';
import { DatasetHost } from './dataset-host.ts';

expose(new DatasetHost());
