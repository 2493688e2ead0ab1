import { createStore, del, get, keys, set } from 'idb-keyval';
import type { CachedDataset, CacheKey, DatasetCache } from '../../client/datasets/cache.ts';
import { arraysToBlobs, blobsToArrays } from './array-blobs.ts';

const kept = createStore('tallywall-cache', 'datasets');

// A full disk or a private window must not stop anything.
const ignore = (): undefined => undefined;

export const datasetCache: DatasetCache = {
  read: (key) =>
    get(key, kept).then(blobsToArrays).catch(ignore) as Promise<CachedDataset | undefined>,
  write: (key, cached) =>
    arraysToBlobs(cached)
      .then((stored) => set(key, stored, kept))
      .catch(ignore),
  drop: (key) => del(key, kept).catch(ignore),
  keys: () => keys<CacheKey>(kept).catch(() => []),
};
