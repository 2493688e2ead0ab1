import { liveDataset } from '../../client/datasets/live-dataset.ts';
import type { ColumnChange, Dataset } from '../../model/dataset.ts';
import { client } from '../state/client.ts';

/** The actions below wait for this, so that nothing old flashes back when they end. */
export function caughtUp(datasetId: string): Promise<void> {
  return liveDataset(client, datasetId).catchUp();
}

export async function updateDataset(
  datasetId: string,
  patch: Partial<Pick<Dataset, 'name' | 'cadence_seconds'>>,
): Promise<void> {
  await client.edit({
    stream: datasetId,
    call: 'update_dataset',
    args: { dataset: datasetId, patch },
  });
  await caughtUp(datasetId);
}

/** Throws a refusal, for the form to show. */
export async function changeColumn(
  datasetId: string,
  change: ColumnChange,
  signal: AbortSignal,
): Promise<void> {
  await client.request('change_columns', { dataset: datasetId, changes: [change] }, { signal });
  await caughtUp(datasetId);
}
