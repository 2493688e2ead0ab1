import { expose } from 'comlink';
import { ImportHost } from './import-host.ts';

expose(new ImportHost());
