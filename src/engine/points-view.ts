import type { PointsQuery } from '../model/query.ts';
import { MAX_MARKS, type PointsResult } from '../model/result.ts';
import { OrderedRows } from './order/ordered-rows.ts';
import { byRowId } from './order/sort-key.ts';
import { QUANTITIES, type Scope } from './scope.ts';
import { Selection } from './selection.ts';
import { notBlank } from './selector.ts';
import { hashNumber } from './store/hash.ts';
import type { Vector } from './store/vector.ts';
import type { View } from './view.ts';

/** Samples the rows whose ids hash lowest, so every browser shows the same points and few move. */
export class PointsView extends OrderedRows implements View {
  readonly #x: Vector;
  readonly #y: Vector;
  readonly #series: Vector | undefined;

  constructor(query: PointsQuery, scope: Scope) {
    const { store } = scope.columnSet;
    const x = scope.vector(query.x, QUANTITIES);
    const y = scope.vector(query.y, QUANTITIES);
    const series = query.series === undefined ? undefined : scope.vector(query.series);
    const plotted = Selection.of(query.filter, scope)
      .and(`filled ${query.x}`, notBlank(x))
      .and(`filled ${query.y}`, notBlank(y));
    super(plotted, [{ read: (slot) => hashNumber(store.ids.keyAt(slot)) }, byRowId(store)]);
    this.#x = x;
    this.#y = y;
    this.#series = series;
  }

  result(scope: Scope): PointsResult {
    const points = this.slice(0, MAX_MARKS).map((slot) => ({
      id: scope.columnSet.store.ids.keyAt(slot),
      x: this.#x.cellAt(slot),
      y: this.#y.cellAt(slot),
      ...(this.#series && { series: this.#series.cellAt(slot) }),
    }));
    return { kind: 'points', points: points.sort((a, b) => a.id - b.id), rowCount: this.size };
  }
}
