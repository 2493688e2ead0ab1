import { computed, type ReadonlySignal } from '@preact/signals-core';
import type { Remote } from 'comlink';
import type { EngineSnapshot } from '../../engine/dataset-engine.ts';
import type { TableReplacement } from '../../engine/lookup/source-table.ts';
import type { Column, ColumnId, Lookup } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { withInferredTypes } from '../../model/formula/check.ts';
import {
  requestOf,
  withSourceFormats,
  type LookupPreview,
  type LookupRequest,
  type LookupState,
} from '../../model/lookup.ts';
import { readMetrics, type ListedMetric } from '../../model/metric.ts';
import type { Query } from '../../model/query.ts';
import type { QueryProblem, ResultOf } from '../../model/result.ts';
import type { Cells, Row, RowId } from '../../model/row.ts';
import type { Position } from '../../model/stream.ts';
import type { SeedProgress } from '../../sync/dataset-replica.ts';
import type { StreamStatus } from '../../sync/stream-follower.ts';
import type { Client } from '../client.ts';
import { byId, computedByValue, onDemand, until } from '../signals.ts';
import type { OfferListener, Positions } from './source-feeds.ts';
import type { Queries, WorkerDataset } from './worker-dataset.ts';
import { WorkerLink, type Answer } from './worker-link.ts';

const LINGER_MS = 30_000;

export interface DatasetState {
  status: StreamStatus;
  /** Absent until every row has loaded, here and in what it looks up, and again once gone. */
  dataset?: Dataset;
  /** By the id of each lookup column. */
  lookups?: Record<ColumnId, LookupState>;
  /** Of it and its sources: a change that all its answers hold, and most often the last. */
  positions?: Positions;
  /** See `StreamState`. */
  behindSince?: number;
  /** Present while all rows load: at first, and behind the old data when most of it is replaced. */
  progress?: SeedProgress;
  /** The stream's present topic, after which its room is named. */
  topic?: string;
}

const datasetsOf = new WeakMap<Client, (id: string) => LiveDataset>();

/** Not a member of `Client`, so that a page which is sent its results loads none of this. */
export function liveDataset(client: Client, id: string): LiveDataset {
  const datasets = datasetsOf.get(client) ?? byId((it) => new LiveDataset(client, it));
  datasetsOf.set(client, datasets);
  return datasets(id);
}

/** A dataset as the main thread sees it. Its rows are loaded while anything here is in use. */
export class LiveDataset {
  readonly state: ReadonlySignal<DatasetState>;
  /** Undefined while it loads, and null once gone. It stays as it is while rows change. */
  readonly columns: ReadonlySignal<Column[] | null | undefined>;
  /** None while it loads. */
  readonly metrics: ReadonlySignal<ListedMetric[]>;
  readonly #client: Client;
  #link: WorkerLink | undefined;

  constructor(client: Client, id: string) {
    this.#client = client;
    this.state = onDemand<DatasetState>(
      { status: 'loading' },
      (state) => {
        const link = (this.#link = new WorkerLink(client, id, state, (request, listener) =>
          liveDataset(client, request.dataset).#offer(request, listener),
        ));
        return () => link.close();
      },
      LINGER_MS,
    );
    const stored = computed(() => {
      const { status, dataset } = this.state.value;
      return status === 'gone' ? null : dataset?.columns;
    });
    const storedMetrics = computedByValue(() => this.state.value.dataset?.metrics);
    this.metrics = computed(() => readMetrics(storedMetrics.value));
    const formats = computedByValue(() => {
      const states = Object.entries(this.state.value.lookups ?? {});
      return new Map(states.map(([column, { format }]) => [column, format]));
    });
    this.columns = computed(
      () =>
        stored.value &&
        withInferredTypes(withSourceFormats(stored.value, (it) => formats.value.get(it.id))),
    );
  }

  /**
   * Keeps some named queries answered. The answer is absent until the rows have loaded. When the
   * queries change, the last answer stays until the new one is in.
   */
  answer(queries: ReadonlySignal<Queries>): ReadonlySignal<Answer | undefined> {
    return onDemand<Answer | undefined>(undefined, (answer) => {
      const [link, release] = this.#hold();
      const stopAsking = queries.subscribe((asked) => link.watch(answer, asked));
      return () => {
        stopAsking();
        link.unwatch(answer);
        release();
      };
    });
  }

  /** Resolves once the rows are as the database had them when this was called. */
  async catchUp(): Promise<void> {
    const [link, release] = this.#hold();
    await link.catchUp().finally(release);
  }

  /** `now` is the moment at which ranges such as "today" are taken, if not the present. */
  query<Q extends Query>(query: Q, now?: number): Promise<ResultOf<Q> | QueryProblem> {
    const answer = this.#ask<unknown>((rows) =>
      rows.query(query, { ...this.#client.readClock(), ...(now && { now }) }),
    );
    return answer as Promise<ResultOf<Q> | QueryProblem>;
  }

  /** The stored cells of each of these rows; nothing for one that does not exist. */
  readRows(ids: RowId[]): Promise<(Cells | undefined)[]> {
    return this.#ask((rows) => rows.readRows(ids));
  }

  /** The first rows as they would be with other formulas. */
  previewColumns(columns: Column[], limit: number): Promise<Row[]> {
    return this.#ask((rows) => rows.previewColumns(columns, limit, this.#client.readClock()));
  }

  /** How the rows would match under a lookup. Throws why they could not. */
  async previewLookup(lookup: Lookup): Promise<LookupPreview> {
    const clock = this.#client.readClock();
    const source = liveDataset(this.#client, lookup.dataset);
    const table = await source.#ask<TableReplacement>((rows) =>
      rows.tableFor(requestOf(lookup), clock),
    );
    if (table.kind === 'problem') throw new Error(table.reason);
    if (table.kind === 'loading') throw new Error('The other dataset is still loading.');
    const key = lookup.on.map(([own]) => own);
    return this.#ask((rows) => rows.previewLookup(key, table, clock));
  }

  /** The rows as they are shown. Open it with `DatasetEngine.fromSnapshot`. */
  shownSnapshot(): Promise<EngineSnapshot> {
    return this.#ask((rows) => rows.shownSnapshot());
  }

  /** The same without unconfirmed edits, and no older than this call. */
  async snapshot(): Promise<EngineSnapshot> {
    return (await this.stampedSnapshot()).snapshot;
  }

  /** The same, with the position from which a copy of it would catch up. */
  async stampedSnapshot(): Promise<{ snapshot: EngineSnapshot; position: Position }> {
    await this.catchUp();
    const { position, snapshot } = await this.#ask(async (rows) => ({
      // Read first, so that the rows cannot be older.
      position: this.#link?.position,
      snapshot: await rows.snapshot(),
    }));
    if (!position || !snapshot)
      throw new Error('The dataset was deleted, or is being loaded again.');
    return { snapshot, position };
  }

  /** Starts loading rows that are about to be wanted. They go again if that never happens. */
  preload(): void {
    const [, release] = this.#hold();
    release();
  }

  async #ask<Outcome>(ask: (rows: Remote<WorkerDataset>) => Promise<Outcome>): Promise<Outcome> {
    const [link, release] = this.#hold();
    try {
      if (!this.state.peek().dataset) await this.#loaded(link);
      return await ask(link.rows);
    } finally {
      release();
    }
  }

  async #loaded(link: WorkerLink): Promise<void> {
    await link.catchUp();
    await until(this.state, ({ status, dataset }) => status !== 'live' || dataset !== undefined);
  }

  #offer(request: LookupRequest, listener: OfferListener): () => void {
    const [link, release] = this.#hold();
    const withdraw = link.offer(request, listener);
    return () => {
      withdraw();
      release();
    };
  }

  #hold(): [link: WorkerLink, release: () => void] {
    const release = this.state.subscribe(() => {});
    return [this.#link!, release];
  }
}
