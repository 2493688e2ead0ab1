import { chooseFiles } from '../files/file-input.ts';
import { receiveFiles } from './arrivals.ts';

/** Opens the browser's file chooser. With a dataset, the files are offered as updates to it. */
export function pickFiles(datasetId?: string): void {
  if (datasetId) chooseFiles((files) => receiveFiles(files, { nearby: [], chosen: datasetId }));
  else chooseFiles();
}
