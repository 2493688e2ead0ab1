import type { Column } from '../model/column.ts';
import type { Dataset, DatasetChange } from '../model/dataset.ts';
import type { IdSpan, Row, RowId } from '../model/row.ts';
import type { RowEdit } from './edit.ts';
import { rowsIn, type RecordPage } from './record-page.ts';
import { RowOverlay, type RowStore } from './row-overlay.ts';
import type { SnapshotPart } from './snapshot-parts.ts';

export interface ColumnStore extends RowStore {
  readonly rowCount: number;
  setColumns(columns: Column[]): void;
  putMany(rows: Row[]): void;
  /** Returns how many rows it held. */
  putArrow(stream: Uint8Array): number;
}

export interface Version<Store> {
  dataset: Dataset;
  store: Store;
}

/**
 * The half of a dataset's replica that lives beside the rows. Everything switches from old data to
 * new at once: a seed fills a second store while the first stays on show, and a large import's rows
 * wait until they are all here.
 */
export class ReplicaRows<Store extends ColumnStore> {
  readonly #createStore: (columns: Column[], expectedRows: number) => Store;
  #shown: (Version<Store> & { overlay: RowOverlay }) | undefined;
  #seeded: Version<Store> | undefined;
  /** From a large import's change on, what is to be applied once the copy is whole. */
  #staged: (DatasetChange | RecordPage)[] = [];
  #edits: RowEdit[] = [];

  constructor(createStore: (columns: Column[], expectedRows: number) => Store) {
    this.#createStore = createStore;
  }

  /** Nothing until the first seed is whole. */
  get shown(): Version<Store> | undefined {
    return this.#shown;
  }

  beginSeed(
    dataset: Dataset,
    store: Store = this.#createStore(dataset.columns, dataset.row_count),
  ): void {
    this.#seeded = { dataset, store };
    this.#staged = [];
  }

  /** Returns how many rows the page held. */
  addPage(page: RecordPage): number {
    if (!this.#seeded) throw new Error('A page arrived for a seed that has not begun.');
    const rows = rowsIn(page);
    this.#seeded.store.putMany(rows);
    return rows.length;
  }

  /** The same for a snapshot's part. */
  addSnapshotPart(part: SnapshotPart): number {
    if (!this.#seeded) throw new Error('A part arrived for a seed that has not begun.');
    return this.#seeded.store.putArrow(part);
  }

  stagePage(page: RecordPage): void {
    this.#staged.push(page);
  }

  /**
   * `edits`, the ones still unconfirmed, come with the changes that make the copy whole.
   * Returns how many rows there are.
   */
  applyChanges(changes: DatasetChange[], edits?: RowEdit[]): number {
    const version = this.#seeded ?? this.#shown;
    if (!version) throw new Error('Changes arrived for a dataset that has not been seeded.');
    this.#staged.push(...changes);
    if (!edits && this.#staged.some((it) => 'spans' in it)) return version.store.rowCount;

    this.#withoutEdits(() => {
      for (const part of this.#staged.splice(0)) {
        if (part instanceof Uint8Array) version.store.putMany(rowsIn(part));
        else applyChange(version, part);
      }
      if (!edits) return;
      this.#edits = edits;
      if (this.#seeded) this.#shown = { ...version, overlay: new RowOverlay(version.store) };
      this.#seeded = undefined;
    });
    return version.store.rowCount;
  }

  showEdits(edits: RowEdit[]): void {
    this.#withoutEdits(() => (this.#edits = edits));
  }

  /** Reads the rows as the database has them. Nothing while a seed is under way. */
  readConfirmed<Outcome>(read: (version: Version<Store>) => Outcome): Outcome | undefined {
    const shown = this.#shown;
    return shown && !this.#seeded ? this.#withoutEdits(() => read(shown)) : undefined;
  }

  #withoutEdits<Outcome>(work: () => Outcome): Outcome {
    this.#shown?.overlay.lift();
    const outcome = work();
    this.#shown?.overlay.lay(this.#edits);
    return outcome;
  }
}

function applyChange(version: Version<ColumnStore>, change: DatasetChange): void {
  if (change.dataset) {
    version.dataset = change.dataset;
    version.store.setColumns(change.dataset.columns);
  }
  const { updated_at, delivered_at = null } = change;
  if (updated_at) version.dataset = { ...version.dataset, updated_at, delivered_at };
  if (change.parts) {
    version.dataset = { ...version.dataset, parts: { ...version.dataset.parts, ...change.parts } };
  }
  // Of the rows that a large import touched, those that are still there follow in pages.
  version.store.apply(change.spans ? { remove: change.spans.flatMap(idsIn) } : change);
}

function idsIn([first, last]: IdSpan): RowId[] {
  return Array.from({ length: last - first + 1 }, (_, step) => first + step);
}
