import type { CacheKey } from '../../../client/datasets/cache.ts';
import { DatasetEngine } from '../../../engine/dataset-engine.ts';
import type { Column } from '../../../model/column.ts';
import type { DatasetChange } from '../../../model/dataset.ts';
import type { Cells } from '../../../model/row.ts';
import type { ChangePage } from '../../../model/stream.ts';
import { datasetCache } from '../../backend/dataset-cache.ts';

/** A new dataset's rows, kept as they are sent, so that this browser need not read them back. */
export class FirstCopy {
  readonly #columns: Column[];
  readonly #rowCount: number;
  /** Null once memory has run out, which must not cost the import. */
  #engine: DatasetEngine | null | undefined;

  constructor(columns: Column[], rowCount: number) {
    this.#columns = columns;
    this.#rowCount = rowCount;
  }

  /** An empty dataset numbers its records from 1, in the order that they arrive. */
  add(rows: Cells[]): void {
    if (this.#engine === null) return;
    try {
      this.#engine ??= new DatasetEngine(this.#columns, this.#rowCount);
      const firstId = this.#engine.rowCount + 1;
      this.#engine.apply({ put: rows.map((cells, index) => [firstId + index, cells]) });
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.#engine = null;
    }
  }

  /**
   * Caches the rows as of the import's commit. Unless that was the first change ever made to the
   * dataset, the ids may be wrong, and nothing is kept.
   */
  async cache(
    key: CacheKey,
    { epoch, changes: [first] }: ChangePage<DatasetChange>,
  ): Promise<void> {
    const dataset = first?.seq === 1 && first.reload ? first.dataset : undefined;
    if (!this.#engine || dataset?.row_count !== this.#engine.rowCount) return;
    const position = { epoch, seq: 1 };
    await datasetCache.write(key, { dataset, position, snapshot: this.#engine.snapshot() });
  }
}
