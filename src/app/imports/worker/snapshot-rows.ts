import { DatasetEngine, type EngineSnapshot } from '../../../engine/dataset-engine.ts';
import type { ReadableRows } from '../../../formats/keys.ts';
import type { Column, ColumnId } from '../../../model/column.ts';
import type { Row, RowId } from '../../../model/row.ts';

export interface PartRows {
  column: ColumnId;
  name: string;
}

/** A dataset's stored cells as they stood at one moment, by position in the unsorted grid. */
export class SnapshotRows {
  readonly #engine: DatasetEngine;
  readonly #ids: Float64Array;

  constructor(snapshot: EngineSnapshot) {
    this.#engine = DatasetEngine.fromSnapshot(snapshot);
    this.#ids = this.#engine.rowIds();
  }

  get count(): number {
    return this.#ids.length;
  }

  get lastId(): RowId {
    return this.#ids.at(-1) ?? 0;
  }

  at(position: number): Row {
    const id = this.#ids[position] ?? 0;
    return [id, this.#engine.row(id) ?? {}];
  }

  *[Symbol.iterator](): Generator<Row> {
    for (let position = 0; position < this.count; position++) yield this.at(position);
  }

  /** Its lines are the grid's row numbers, unless it is only of one part. */
  inColumns(columns: Column[], part?: PartRows): ReadableRows {
    const ids = part
      ? this.#ids.filter((id) => String(this.#engine.row(id)?.[part.column]) === part.name)
      : this.#ids;
    return {
      columns,
      rowCount: ids.length,
      line: (position) => position + 1,
      rows: (start, end) =>
        Array.from(ids.subarray(start, end), (rowId) => {
          const cells = this.#engine.row(rowId);
          return columns.map(({ id }) => cells?.[id] ?? null);
        }),
    };
  }
}
