import { atom, type Atom } from 'jotai';
import { liveDataset, type DatasetState } from '../../client/datasets/live-dataset.ts';
import type { Column } from '../../model/column.ts';
import type { ListedMetric } from '../../model/metric.ts';
import { atomOf } from './atoms.ts';
import { client } from './client.ts';

const NO_DATASET = atom(null);
const NO_METRICS = atom<ListedMetric[]>([]);

export function liveDatasetAtom(id: string): Atom<DatasetState> {
  return atomOf(liveDataset(client, id).state);
}

/** Undefined while the dataset loads, and null if there is none. */
export function columnsAtom(datasetId: string | null): Atom<Column[] | null | undefined> {
  return datasetId ? atomOf(liveDataset(client, datasetId).columns) : NO_DATASET;
}

export function metricsAtom(datasetId: string | null): Atom<ListedMetric[]> {
  return datasetId ? atomOf(liveDataset(client, datasetId).metrics) : NO_METRICS;
}
