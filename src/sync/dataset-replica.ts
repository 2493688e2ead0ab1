import type { RowOf } from '../model/api.ts';
import type { Dataset, DatasetChange } from '../model/dataset.ts';
import type { IdSpan } from '../model/row.ts';
import type { Position } from '../model/stream.ts';
import type { RowEdit } from './edit.ts';
import { Unavailable } from './errors.ts';
import { FIRST_CHANGE, FirstImportReader } from './first-import.ts';
import type { EditWatcher, Outbox } from './outbox.ts';
import { recordPages, type RecordPage } from './record-page.ts';
import { Sleeper } from './retry.ts';
import { snapshotParts, type SnapshotPart } from './snapshot-parts.ts';
import type { Replica } from './stream-follower.ts';
import type { Transport } from './transport.ts';

const LARGE_LOAD_ROWS = 10_000;
/** A draft whose import has stopped is soon deleted, unless another begins. */
const DRAFT_CHECK_MS = 1000;

/** A `ReplicaRows`, here or in a worker. Calls take effect in the order they are made. */
export interface RemoteRows {
  beginSeed(dataset: Dataset): Promise<void> | void;
  addPage(page: RecordPage): Promise<number> | number;
  addSnapshotPart(part: SnapshotPart): Promise<number> | number;
  stagePage(page: RecordPage): Promise<void> | void;
  applyChanges(changes: DatasetChange[], edits?: RowEdit[]): Promise<number> | number;
  showEdits(edits: RowEdit[]): Promise<void> | void;
}

export interface SeedProgress {
  loaded: number;
  total: number;
}

export interface DatasetReplicaOptions {
  transport: Transport;
  outbox: Outbox;
  dataset: string;
  copy: RemoteRows;
  onProgress: (progress: SeedProgress) => void;
  /** The copy is whole at this position, and may look different. */
  onWhole: (position: Position, rowCount: number, changedRows: number) => void;
  onEdited: () => void;
  beforeLargeLoad?: () => Promise<void>;
}

/** The half of a dataset's replica that talks to the backend, on the main thread. */
export class DatasetReplica implements Replica<DatasetChange>, EditWatcher {
  readonly #options: DatasetReplicaOptions;
  #seq = 0;
  #unseen: Pick<DatasetChange, 'seq' | 'actor' | 'mutation' | 'added'>[] = [];
  /** The rows that large imports have changed, and that are still to be fetched. */
  #missing: IdSpan[][] = [];

  constructor(options: DatasetReplicaOptions) {
    this.#options = options;
  }

  async seed(signal: AbortSignal): Promise<number> {
    const { transport, dataset: id } = this.#options;
    this.#missing = [];
    for (;;) {
      const [dataset] = await transport.select('datasets', { id });
      if (dataset) return this.#seedListed(dataset, signal);
      if (await this.#seedFromFirstImport(signal)) return FIRST_CHANGE;
      await new Sleeper().sleep(DRAFT_CHECK_MS);
      signal.throwIfAborted();
    }
  }

  async refill({ seq }: Position, signal: AbortSignal): Promise<void> {
    const { transport, dataset, copy } = this.#options;
    const wanted = { dataset, since: seq, spans: this.#missing.flat() };
    for await (const page of recordPages(transport, wanted, signal)) await copy.stagePage(page);
    this.#missing = [];
  }

  async apply(changes: DatasetChange[], position: Position, isWhole: boolean): Promise<void> {
    const { outbox, dataset, copy, onWhole } = this.#options;
    for (const { seq, actor, mutation, added, spans } of changes) {
      this.#unseen.push({ seq, actor, mutation, added });
      if (spans) this.#missing.push(spans);
    }
    if (!isWhole) {
      await copy.applyChanges(changes);
      return;
    }

    this.#seq = position.seq;
    outbox.confirm(dataset, position, this.#unseen.splice(0));
    const changedRows = changes.reduce(
      (sum, { put = [], remove = [] }) => sum + put.length + remove.length,
      0,
    );
    onWhole(position, await copy.applyChanges(changes, this.#edits()), changedRows);
  }

  seq(): number {
    return this.#seq;
  }

  onEdits(): void {
    void this.#options.copy.showEdits(this.#edits());
    this.#options.onEdited();
  }

  async #seedListed(dataset: RowOf<'datasets'>, signal: AbortSignal): Promise<number> {
    this.#options.onProgress({ loaded: 0, total: dataset.row_count });
    if (dataset.row_count < LARGE_LOAD_ROWS) return this.#seedFromRecords(dataset, signal);

    const seq = await this.#seedFromSnapshot(dataset, signal).catch((error: unknown) => {
      // A snapshot may be dropped or unreadable, and the records are always there.
      if (error instanceof Unavailable || signal.aborted) throw error;
    });
    return seq ?? this.#seedFromRecords(dataset, signal);
  }

  /** Loads a draft as its rows are written, and says whether that made a copy. */
  async #seedFromFirstImport(signal: AbortSignal): Promise<boolean> {
    const { transport, dataset, copy } = this.#options;
    const first = await transport.call('read_first_import', { dataset });
    if (!first) return false;
    const reader = new FirstImportReader(transport, first);
    await this.#fill(first.dataset, reader, reader.pages(signal), (it) => copy.addPage(it));
    if (!reader.dataset) return false;
    await copy.applyChanges([
      { seq: FIRST_CHANGE, actor: null, mutation: null, dataset: reader.dataset },
    ]);
    return true;
  }

  /** Undefined if there is none to start from. */
  async #seedFromSnapshot(
    dataset: RowOf<'datasets'>,
    signal: AbortSignal,
  ): Promise<number | undefined> {
    const { transport, copy, beforeLargeLoad } = this.#options;
    const snapshot = await transport
      .call('read_snapshot', { dataset: dataset.id })
      .finally(beforeLargeLoad);
    // A later one may have other columns than these.
    if (!snapshot || snapshot.seq > dataset.seq) return undefined;

    const parts = snapshotParts(transport, dataset.id, snapshot, signal);
    const loaded = await this.#fill(dataset, snapshot, parts, (it) => copy.addSnapshotPart(it));
    return loaded === snapshot.rows ? snapshot.seq : undefined;
  }

  async #seedFromRecords(dataset: RowOf<'datasets'>, signal: AbortSignal): Promise<number> {
    const { transport, copy } = this.#options;
    const pages = recordPages(transport, { dataset: dataset.id, since: dataset.seq }, signal);
    await this.#fill(dataset, { rows: dataset.row_count }, pages, (it) => copy.addPage(it));
    return dataset.seq;
  }

  /** Returns how many rows there were. The copy has the next piece before it is done with the last. */
  async #fill<Piece>(
    dataset: Dataset,
    source: { rows: number },
    pieces: AsyncIterable<Piece>,
    add: (piece: Piece) => Promise<number> | number,
  ): Promise<number> {
    const { copy, onProgress } = this.#options;
    let adding = Promise.resolve(copy.beginSeed(dataset)).then(() => 0);
    for await (const piece of pieces) {
      const before = adding;
      adding = Promise.all([before, add(piece)]).then(([loaded, added]) => loaded + added);
      // A failure is raised where it is awaited, if it ever is.
      adding.catch(() => {});
      onProgress({ loaded: await before, total: source.rows });
    }
    return adding;
  }

  #edits(): RowEdit[] {
    const { outbox, dataset } = this.#options;
    return outbox.unconfirmed(dataset).flatMap((edit) => ('rows' in edit ? [edit.rows] : []));
  }
}
