import { liveDataset } from '../../../client/datasets/live-dataset.ts';
import { client } from '../../state/client.ts';
import type { Sample } from './suggest.ts';

const SAMPLE_ROWS = 2000;

/** Waits for the dataset to load. */
export async function sampleOf(datasetId: string): Promise<Sample> {
  const live = liveDataset(client, datasetId);
  const result = await live.query({ kind: 'rows', offset: 0, limit: SAMPLE_ROWS });
  return {
    columns: live.columns.peek() ?? [],
    key: live.state.peek().dataset?.key_columns ?? [],
    rows: result.kind === 'rows' ? result.rows : [],
  };
}
