import type { EngineSnapshot } from '../../engine/dataset-engine.ts';
import type { Dataset } from '../../model/dataset.ts';
import type { Position } from '../../model/stream.ts';

/** Smaller datasets load about as fast as they would be read from the cache. */
export const WORTH_CACHING_ROWS = 10_000;
const AFTER_SEED_MS = 1000;
const AFTER_CHANGE_MS = 5 * 60_000;

export interface CachedDataset {
  dataset: Dataset;
  position: Position;
  snapshot: EngineSnapshot;
}

export type CacheKey = [userId: string, datasetId: string];

/** Keeps datasets between visits. It only saves time, so it must never reject. */
export interface DatasetCache {
  read(key: CacheKey): Promise<CachedDataset | undefined>;
  write(key: CacheKey, cached: CachedDataset): Promise<void>;
  drop(key: CacheKey): Promise<void>;
  keys(): Promise<CacheKey[]>;
}

/** Drops a user's cached datasets, but for those that they may keep. */
export async function dropCachedDatasets(
  cache: DatasetCache | undefined,
  userId: string | undefined,
  mayKeep: (datasetId: string) => Promise<boolean> | boolean = () => false,
): Promise<void> {
  if (!cache || !userId) return;
  const own = (await cache.keys()).filter(([owner]) => owner === userId);
  await Promise.all(own.map(async (key) => (await mayKeep(key[1])) || cache.drop(key)));
}

/** Decides when a dataset is written to the cache: soon after a seed, and rarely after that. */
export class CacheSchedule {
  readonly #save: (position: Position) => void;
  #position: Position | undefined;
  #saved: Position | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(save: (position: Position) => void) {
    this.#save = save;
  }

  resumedAt(position: Position | undefined): void {
    this.#saved = position;
  }

  seeding(): void {
    this.#saved = undefined;
    this.cancel();
  }

  reached(position: Position, rowCount: number): void {
    this.#position = position;
    if (rowCount < WORTH_CACHING_ROWS || position.seq === this.#saved?.seq) return;
    this.#timer ??= setTimeout(
      () => this.#saveNow(),
      this.#saved ? AFTER_CHANGE_MS : AFTER_SEED_MS,
    );
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #saveNow(): void {
    this.#timer = undefined;
    this.#saved = this.#position;
    if (this.#position) this.#save(this.#position);
  }
}
