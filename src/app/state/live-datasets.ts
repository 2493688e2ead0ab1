import { atom, type Atom } from 'jotai';
import { liveDataset, type DatasetState } from '../../client/datasets/live-dataset.ts';
import type { Column } from '../../model/column.ts';
import { atomOf } from './atoms.ts';
import { client } from './client.ts';

const NO_DATASET = atom(null);

export function liveDatasetAtom(id: string): Atom<DatasetState> {
  return atomOf(liveDataset(client, id).state);
}

/** Undefined while the dataset loads, and null if there is none. */
export function columnsAtom(datasetId: string | null): Atom<Column[] | null | undefined> {
  return datasetId ? atomOf(liveDataset(client, datasetId).columns) : NO_DATASET;
}
