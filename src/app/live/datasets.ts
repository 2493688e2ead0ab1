import { atom, type Atom, type PrimitiveAtom } from 'jotai';
import { atomFamily } from 'jotai-family';
import type { Query } from '../../model/query.ts';
import type { QueryProblem, ResultOf } from '../../model/result.ts';
import { keepCachePrivate } from './cache-upkeep.ts';
import { OpenDataset, type LiveDataset } from './open-dataset.ts';
import { SharedResources } from './shared-resources.ts';

const LINGER_MS = 30_000;

const liveAtoms = atomFamily((id: string): PrimitiveAtom<LiveDataset> => {
  const liveAtom = atom<LiveDataset>({ status: 'loading' });
  liveAtom.onMount = () => openDatasets.hold(id)[1];
  return liveAtom;
});

export const openDatasets: SharedResources<OpenDataset> = new SharedResources(
  (id) => new OpenDataset(id, liveAtoms(id)),
  LINGER_MS,
);

keepCachePrivate();

/** A dataset is loaded and kept live for as long as this is mounted. */
export const liveDatasetAtom: (id: string) => Atom<LiveDataset> = liveAtoms;

/** Keeps a dataset open for work that outlasts a component: an export, an import's preview. */
export async function withDataset<Outcome>(
  id: string,
  work: (dataset: OpenDataset) => Promise<Outcome>,
): Promise<Outcome> {
  const [dataset, release] = openDatasets.hold(id);
  try {
    return await work(dataset);
  } finally {
    release();
  }
}

export function queryOnce<Q extends Query>(
  id: string,
  query: Q,
): Promise<ResultOf<Q> | QueryProblem> {
  return withDataset(id, (dataset) => dataset.query(query));
}
