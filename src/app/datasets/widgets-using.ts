import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Board, Widget } from '../../model/board.ts';
import type { ColumnId } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';
import { datasetsAtom } from './dataset-atoms.ts';
import { definitionsUsing, usesOf, usesOfMetric, type Use } from './dependants.ts';

/** The definitions, widgets and default filters that use a dataset, or one column of it. */
export function useWidgetsUsing(datasetId: string, columnId?: ColumnId): UseQueryResult<Use[]> {
  return useQuery({
    queryKey: ['widgets using', datasetId, columnId],
    queryFn: () =>
      findUses(datasetId, (dataset, boards, widgets) => [
        ...definitionsUsing(dataset, columnId, [...store.get(datasetsAtom).values()]).map(
          (description) => ({ id: description, description, isNeeded: true }),
        ),
        ...usesOf(dataset, columnId, boards, widgets),
      ]),
  });
}

export function useMetricUses(datasetId: string, metricId: string): UseQueryResult<string[]> {
  return useQuery({
    queryKey: ['uses of metric', datasetId, metricId],
    queryFn: () =>
      findUses(datasetId, (dataset, boards, widgets) =>
        usesOfMetric(dataset, metricId, boards, widgets),
      ),
  });
}

export function describeUse({ description }: Use): string {
  return description;
}

async function findUses<Found>(
  datasetId: string,
  find: (dataset: Dataset, boards: Board[], widgets: Widget[]) => Found[],
): Promise<Found[]> {
  const [[dataset], widgets] = await Promise.all([
    client.select('datasets', { id: datasetId }),
    client.select('widgets', { dataset_id: datasetId }),
  ]);
  if (!dataset) return [];
  return find(
    dataset,
    await client.select('boards', { workspace_id: dataset.workspace_id }),
    widgets,
  );
}
