import type { Clock } from '../model/calendar.ts';
import type { Column, ColumnId } from '../model/column.ts';
import type { Row } from '../model/row.ts';
import type { Slots } from './arrays.ts';
import { QueryError } from './problem.ts';
import type { ColumnSource, Scope } from './scope.ts';
import { RowStore } from './store/row-store.ts';
import type { Vector } from './store/vector.ts';

export class Table implements ColumnSource {
  readonly store = new RowStore();
  columns: Column[] = [];

  setColumns(columns: Column[]): boolean {
    this.columns = columns;
    this.store.setColumns(columns);
    return true;
  }

  column(id: ColumnId): Column {
    const column = this.columns.find((it) => it.id === id);
    if (!column) throw new QueryError('missing-column', id, 'A column that this uses was deleted.');
    return column;
  }

  soundColumns(): Column[] {
    return this.columns.filter(({ id }) => this.store.vectors.has(id));
  }

  vector(id: ColumnId, reader: Scope): Vector {
    const { name } = this.column(id);
    const vector = this.store.vectors.get(id);
    if (!vector) throw new QueryError('bad-formula', id, `“${name}” cannot be computed.`);
    reader.inputs.add(id);
    return vector;
  }

  expire(_clock: Clock): ColumnId[] {
    return [];
  }

  remove(slots: Slots): void {
    this.store.remove(slots);
  }

  put(rows: Row[]): Slots {
    return this.store.put(rows);
  }
}
