import { transfer, type Remote } from 'comlink';
import type { Position } from '../../model/stream.ts';
import { DatasetReplica, type SeedProgress } from '../../sync/dataset-replica.ts';
import type { StreamState } from '../../sync/stream-follower.ts';
import { transport } from './backend.ts';
import { CacheSchedule } from './cache-schedule.ts';
import { dropCachedDataset, type CacheKey } from './dataset-cache.ts';
import type { DatasetHost } from './dataset-host.ts';
import { outbox } from './edits.ts';
import { follow } from './follow.ts';
import { userIdAtom } from './session.ts';
import { startDatasetWorker } from './start-dataset-worker.ts';
import { store } from './store.ts';

export interface LinkListener {
  onState: (state: StreamState) => void;
  /** Nothing once the seed is whole. */
  onProgress: (progress: SeedProgress | undefined) => void;
  /** `changedRows` counts those that came from the stream, not a seed's or the person's own. */
  onChanged: (changedRows: number) => void;
  onCrash: () => void;
}

export interface DatasetLink {
  host: Remote<DatasetHost>;
  catchUp(): Promise<void>;
  close(): void;
}

/** Joins a dataset's stream, its cached copy and the person's edits to a worker of its own. */
export function linkDataset(dataset: string, listener: LinkListener): DatasetLink {
  const cacheKey: CacheKey = [store.get(userIdAtom) ?? '', dataset];
  const worker = startDatasetWorker(listener.onCrash);
  const { host } = worker;
  const cache = new CacheSchedule((position) => void host.saveCache(cacheKey, position));

  async function resume(): Promise<Position | undefined> {
    // A copy in another release's format is no copy.
    const position = await host.loadCache(cacheKey).catch(() => undefined);
    cache.resumedAt(position);
    return position;
  }

  const replica = new DatasetReplica({
    transport,
    outbox: outbox(),
    dataset,
    copy: {
      beginSeed: (seeded) => host.beginSeed(seeded),
      addPage: (page) => host.addPage(transfer(page, [page.buffer])),
      applyChanges: (changes, edits) => host.applyChanges(changes, edits),
      showEdits: (edits) => host.showEdits(edits),
    },
    onProgress(progress) {
      cache.seeding();
      listener.onProgress(progress);
    },
    onWhole(position, rowCount, changedRows) {
      cache.reached(position, rowCount);
      listener.onProgress(undefined);
      listener.onChanged(changedRows);
    },
    onEdited: () => listener.onChanged(0),
  });

  const following = follow({
    stream: dataset,
    replica,
    resumeAt: resume(),
    onState(state) {
      if (state.status === 'gone') {
        cache.cancel();
        void dropCachedDataset(cacheKey);
      }
      listener.onState(state);
    },
  });

  return {
    host,
    catchUp: () => following.catchUp(),
    close() {
      cache.cancel();
      following.stop();
      worker.terminate();
    },
  };
}
