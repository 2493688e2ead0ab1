import { WORTH_CACHING_ROWS, type CacheKey } from '../../client/datasets/cache.ts';
import { datasetCache } from '../backend/dataset-cache.ts';
import { client } from '../state/client.ts';
import { userIdAtom } from '../state/session.ts';
import { store } from '../state/store.ts';
import type { Imported } from './run.ts';
import type { ImportWorker } from './worker/import-worker.ts';

const PATIENCE_MS = 10_000;

/**
 * Has the worker cache the new dataset that it has just sent. If that fails or stalls, the board
 * loads the rows as it does in any other browser.
 */
export async function cacheSentRows(
  worker: ImportWorker,
  { datasetId, counts }: Imported,
): Promise<void> {
  const userId = store.get(userIdAtom);
  if (!userId || counts.rows < WORTH_CACHING_ROWS) return;
  const key: CacheKey = [userId, datasetId];

  // Signing out drops only what is cached by then.
  const stopWatching = store.sub(userIdAtom, () => {
    worker.end();
    void datasetCache.drop(key);
  });
  const caching = client
    .request('read_changes', { stream: datasetId, after: 0 })
    .then((page) => worker.ask((host) => host.cacheFirstCopy(key, page)))
    .catch(() => undefined);
  await Promise.race([caching, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  stopWatching();
}
