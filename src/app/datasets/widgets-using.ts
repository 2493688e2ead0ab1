import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ColumnId } from '../../model/column.ts';
import { client } from '../state/client.ts';
import { usesOf, type Use } from './dependants.ts';

/** The widgets and default filters that use a dataset, or one column of it. */
export function useWidgetsUsing(datasetId: string, columnId?: ColumnId): UseQueryResult<Use[]> {
  return useQuery({
    queryKey: ['widgets using', datasetId, columnId],
    queryFn: () => widgetsUsing(datasetId, columnId),
  });
}

export function describeUse({ description }: Use): string {
  return description;
}

async function widgetsUsing(datasetId: string, columnId?: ColumnId): Promise<Use[]> {
  const [[dataset], widgets] = await Promise.all([
    client.select('datasets', { id: datasetId }),
    client.select('widgets', { dataset_id: datasetId }),
  ]);
  if (!dataset) return [];
  const boards = await client.select('boards', { workspace_id: dataset.workspace_id });
  return usesOf(dataset, columnId, boards, widgets);
}
