import { liveDataset } from '../../client/datasets/live-dataset.ts';
import type { LoadValues } from '../../widgets/contract.ts';
import { client } from '../state/client.ts';

const VALUES_OFFERED = 50;

export function valueLoader(datasetId: string): LoadValues {
  return async (column, search) => {
    const result = await liveDataset(client, datasetId).query({
      kind: 'summary',
      measures: [{ op: 'count' }],
      groupBy: [{ column, top: VALUES_OFFERED }],
      filter: search ? { column, op: 'contains', value: search } : undefined,
      order: { by: 'measure', descending: true },
    });
    return result.kind === 'summary' ? result.marks.map(({ key }) => key) : [];
  };
}
