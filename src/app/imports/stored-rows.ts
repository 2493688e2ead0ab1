import { transfer } from 'comlink';
import { liveDataset } from '../../client/datasets/live-dataset.ts';
import { buffersOf } from '../../engine/dataset-engine.ts';
import type { Dataset } from '../../model/dataset.ts';
import type { Cells, RowId } from '../../model/row.ts';
import { supabase } from '../backend/supabase.ts';
import { client } from '../state/client.ts';
import type { ImportWorker } from './worker/import-worker.ts';

/** Hosted Supabase returns no more than this from one request. */
const REST_PAGE_ROWS = 1000;

async function fetchHandEdits(datasetId: string): Promise<Map<RowId, Cells>> {
  const edits = new Map<RowId, Cells>();
  for (let after = 0; ;) {
    const { data, error } = await supabase
      .from('records')
      .select<string, { id: RowId; hand_edits: Cells }>('id,hand_edits')
      .eq('dataset_id', datasetId)
      .not('hand_edits', 'is', null)
      .gt('id', after)
      .order('id')
      .limit(REST_PAGE_ROWS);
    if (error) throw new Error(`The dataset's edits could not be loaded: ${error.message}`);
    for (const { id, hand_edits } of data) edits.set((after = Number(id)), hand_edits);
    if (data.length < REST_PAGE_ROWS) return edits;
  }
}

/** Gives a worker a dataset's rows, as the database has them now. */
export async function sendStoredRows(
  worker: ImportWorker,
  datasetId: string,
  handEdits?: Map<RowId, Cells>,
): Promise<void> {
  const snapshot = await liveDataset(client, datasetId).snapshot();
  await worker.ask((host) =>
    host.setStoredRows(transfer(snapshot, buffersOf(snapshot)), handEdits),
  );
}

/** The same with their hand edits. Resolves with the dataset as it was before either was read. */
export async function sendRowsToCompare(worker: ImportWorker, id: string): Promise<Dataset> {
  const [dataset] = await client.select('datasets', { id });
  if (!dataset) throw new Error('That dataset has been deleted.');
  await sendStoredRows(worker, id, await fetchHandEdits(id));
  return dataset;
}
