import type { Dataset, DatasetChange } from '../model/dataset.ts';
import type { Position } from '../model/stream.ts';
import type { RowEdit } from './edit.ts';
import { Unavailable } from './errors.ts';
import type { EditWatcher, Outbox } from './outbox.ts';
import { recordPages, type RecordPage } from './record-page.ts';
import type { Replica } from './stream-follower.ts';
import type { Transport } from './transport.ts';

/** A `ReplicaRows`, here or in a worker. Calls take effect in the order they are made. */
export interface RemoteRows {
  beginSeed(dataset: Dataset): Promise<void> | void;
  addPage(page: RecordPage): Promise<number> | number;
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
}

/** The half of a dataset's replica that talks to the backend, on the main thread. */
export class DatasetReplica implements Replica<DatasetChange>, EditWatcher {
  readonly #options: DatasetReplicaOptions;
  #seq = 0;
  #unseen: Pick<DatasetChange, 'seq' | 'actor' | 'mutation' | 'added'>[] = [];

  constructor(options: DatasetReplicaOptions) {
    this.#options = options;
  }

  async seed(signal: AbortSignal): Promise<void> {
    const { transport, dataset: id, copy, onProgress } = this.#options;
    const pages = recordPages(transport, id, signal);
    let [page, [dataset]] = await Promise.all([pages.next(), transport.select('datasets', { id })]);
    if (!dataset) throw new Unavailable('The dataset has no data yet.');
    await copy.beginSeed(dataset);

    for (let loaded = 0; !page.done;) {
      onProgress({ loaded, total: dataset.row_count });
      const [rowCount, next] = await Promise.all([copy.addPage(page.value), pages.next()]);
      loaded += rowCount;
      page = next;
    }
  }

  async apply(changes: DatasetChange[], position: Position, isWhole: boolean): Promise<void> {
    const { outbox, dataset, copy, onWhole } = this.#options;
    for (const { seq, actor, mutation, added } of changes) {
      this.#unseen.push({ seq, actor, mutation, added });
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

  #edits(): RowEdit[] {
    const { outbox, dataset } = this.#options;
    return outbox.unconfirmed(dataset).flatMap((edit) => ('rows' in edit ? [edit.rows] : []));
  }
}
