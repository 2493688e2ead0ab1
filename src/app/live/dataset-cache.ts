import { clear, createStore, del, get, keys, set } from 'idb-keyval';
import type { EngineSnapshot } from '../../engine/dataset-engine.ts';
import type { Dataset } from '../../model/dataset.ts';
import type { Position } from '../../model/stream.ts';
import { arraysToBlobs, blobsToArrays } from './array-blobs.ts';

export interface CachedDataset {
  dataset: Dataset;
  position: Position;
  snapshot: EngineSnapshot;
}

export type CacheKey = [userId: string, datasetId: string];

const cache = createStore('tallywall-cache', 'datasets');

// The cache only saves time: a full disk or a private window must not stop anything.
const ignore = (): undefined => undefined;

export function readCachedDataset(key: CacheKey): Promise<CachedDataset | undefined> {
  return get(key, cache).then(blobsToArrays).catch(ignore) as Promise<CachedDataset | undefined>;
}

export function writeCachedDataset(key: CacheKey, cached: CachedDataset): Promise<void> {
  return arraysToBlobs(cached)
    .then((stored) => set(key, stored, cache))
    .catch(ignore);
}

export function dropCachedDataset(key: CacheKey): Promise<void> {
  return del(key, cache).catch(ignore);
}

export async function cachedDatasetIds(userId: string): Promise<string[]> {
  const all = (await keys<CacheKey>(cache).catch(ignore)) ?? [];
  return all.filter(([owner]) => owner === userId).map(([, datasetId]) => datasetId);
}

export function clearDatasetCache(): Promise<void> {
  return clear(cache).catch(ignore);
}
