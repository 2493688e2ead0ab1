import type { ReadableRows } from '../../../formats/keys.ts';
import type { Column } from '../../../model/column.ts';
import type { Cells, Row, RowId } from '../../../model/row.ts';

/** A dataset's rows as they stood at one moment. They are kept as text, which takes far less room. */
export class HeldRows {
  readonly #ids: RowId[] = [];
  readonly #texts: string[] = [];

  get count(): number {
    return this.#ids.length;
  }

  add(rows: Row[]): void {
    for (const [id, cells] of rows) {
      this.#ids.push(id);
      this.#texts.push(JSON.stringify(cells));
    }
  }

  at(position: number): Row {
    return [this.#ids[position] ?? 0, JSON.parse(this.#texts[position] ?? '{}') as Cells];
  }

  *[Symbol.iterator](): Generator<Row> {
    for (let position = 0; position < this.count; position++) yield this.at(position);
  }

  /** Its lines are the row numbers of the unsorted grid. */
  asSource(columns: Column[]): ReadableRows {
    return {
      columns,
      rowCount: this.count,
      line: (position) => position + 1,
      rows: (start, end) =>
        this.#ids.slice(start, end).map((_, offset) => {
          const [, cells] = this.at(start + offset);
          return columns.map(({ id }) => cells[id] ?? null);
        }),
    };
  }
}
