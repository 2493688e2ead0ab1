import { DatasetEngine } from '../../engine/dataset-engine.ts';
import type { Clock } from '../../model/calendar.ts';
import type { Dataset } from '../../model/dataset.ts';
import type { Query } from '../../model/query.ts';
import type { QueryProblem, Result } from '../../model/result.ts';
import type { Position } from '../../model/stream.ts';
import { DatasetCopy } from '../../sync/dataset-copy.ts';
import { readCachedDataset, writeCachedDataset, type CacheKey } from './dataset-cache.ts';

export type Queries = Record<string, Query>;
export type Results = Record<string, Result | QueryProblem>;

export interface Report {
  dataset: Dataset;
  /** All the results of each watcher that has a new one. */
  results: Map<number, Results>;
  nextChangeAt: number | undefined;
}

interface Watcher {
  queries: Queries;
  results: Results;
}

/** What a dataset's worker does: holds the rows and answers the page's queries about them. */
export class DatasetHost extends DatasetCopy<DatasetEngine> {
  readonly #watchers = new Map<number, Watcher>();
  #watchedEngine: DatasetEngine | undefined;

  constructor() {
    super((columns) => new DatasetEngine(columns));
  }

  watch(id: number, queries: Queries): void {
    for (const name of Object.keys(this.#watchers.get(id)?.queries ?? {})) {
      if (!(name in queries)) this.#watchedEngine?.unwatch(engineKey(id, name));
    }
    this.#watchers.set(id, { queries, results: {} });
    for (const [name, query] of Object.entries(queries)) {
      this.#watchedEngine?.watch(engineKey(id, name), query);
    }
  }

  unwatch(id: number): void {
    this.watch(id, {});
    this.#watchers.delete(id);
  }

  report(clock: Clock): Report | undefined {
    if (!this.shown) return undefined;
    const { dataset, store: engine } = this.shown;
    if (engine !== this.#watchedEngine) {
      this.#watchedEngine = engine;
      for (const [id, { queries }] of this.#watchers) this.watch(id, queries);
    }

    const fresh = engine.results(clock);
    const results = new Map<number, Results>();
    for (const [id, watcher] of this.#watchers) {
      for (const name of Object.keys(watcher.queries)) {
        const result = fresh.get(engineKey(id, name));
        if (!result) continue;
        watcher.results[name] = result;
        results.set(id, watcher.results);
      }
    }
    return {
      dataset: { ...dataset, row_count: engine.rowCount },
      results,
      nextChangeAt: engine.nextChangeAt(clock),
    };
  }

  query(query: Query, clock: Clock): Result | QueryProblem {
    if (!this.shown) throw new Error('The dataset has not loaded yet.');
    return this.shown.store.query(query, clock);
  }

  ping(): void {}

  /** Seeds from the copy kept by an earlier visit, and says where that stands. */
  async loadCache(key: CacheKey): Promise<Position | undefined> {
    const cached = await readCachedDataset(key);
    if (!cached) return undefined;
    this.beginSeed(cached.dataset, DatasetEngine.fromSnapshot(cached.snapshot));
    return cached.position;
  }

  async saveCache(key: CacheKey, position: Position): Promise<void> {
    const cached = this.readConfirmed(({ dataset, store }) => ({
      dataset,
      position,
      snapshot: store.snapshot(),
    }));
    if (cached) await writeCachedDataset(key, cached);
  }
}

function engineKey(watcher: number, name: string): string {
  return `${watcher}/${name}`;
}
