import type { ColumnChange, Dataset } from '../../model/dataset.ts';
import { withDataset } from '../live/datasets.ts';
import { request, sendEdit } from '../live/edits.ts';

/** The actions below wait for this, so that nothing old flashes back when they end. */
export function caughtUp(datasetId: string): Promise<void> {
  return withDataset(datasetId, (dataset) => dataset.catchUp());
}

export async function updateDataset(
  datasetId: string,
  patch: Partial<Pick<Dataset, 'name' | 'cadence_seconds'>>,
): Promise<void> {
  await sendEdit(datasetId, 'update_dataset', { dataset: datasetId, patch });
  await caughtUp(datasetId);
}

/** Throws a refusal, for the form to show. */
export async function changeColumn(datasetId: string, change: ColumnChange): Promise<void> {
  await request('change_columns', { dataset: datasetId, changes: [change] });
  await caughtUp(datasetId);
}
