import { useAtomValue } from 'jotai';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { listedColumnsAtom, listedMetricsAtom } from '../datasets/listed.ts';
import type { Subject } from './describe.ts';

/** What an alert's words need of its dataset, without loading the rows. */
export function useSubject(datasetId: string): Subject {
  return {
    name: useAtomValue(datasetsAtom).get(datasetId)?.name ?? '',
    columns: useAtomValue(listedColumnsAtom(datasetId)) ?? [],
    metrics: useAtomValue(listedMetricsAtom(datasetId)),
  };
}
