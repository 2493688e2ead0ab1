import type { PointsQuery } from '../model/query.ts';
import { MAX_MARKS, type PointsResult } from '../model/result.ts';
import { OrderedRows } from './rows-view.ts';
import { QUANTITIES, type Scope } from './scope.ts';
import { every, filterSelector, notBlank } from './selector.ts';
import { hashNumber } from './store/hash.ts';
import type { Vector } from './store/vector.ts';
import type { View } from './view.ts';

/** Samples the rows whose ids hash lowest, so every browser shows the same points and few move. */
export class PointsView extends OrderedRows implements View {
  readonly #x: Vector;
  readonly #y: Vector;
  readonly #series: Vector | undefined;

  constructor(query: PointsQuery, scope: Scope) {
    const { ids } = scope.columnSet.store;
    const x = scope.vector(query.x, QUANTITIES);
    const y = scope.vector(query.y, QUANTITIES);
    const series = query.series === undefined ? undefined : scope.vector(query.series);
    const select = every([filterSelector(query.filter, scope), notBlank(x), notBlank(y)]);
    super(select, [{ read: (slot) => hashNumber(ids.keyAt(slot)) }], scope);
    this.#x = x;
    this.#y = y;
    this.#series = series;
  }

  result(scope: Scope): PointsResult {
    const points = this.list.slice(0, MAX_MARKS).map((slot) => ({
      id: scope.columnSet.store.ids.keyAt(slot),
      x: this.#x.cellAt(slot),
      y: this.#y.cellAt(slot),
      ...(this.#series && { series: this.#series.cellAt(slot) }),
    }));
    return { kind: 'points', points: points.sort((a, b) => a.id - b.id), rowCount: this.list.size };
  }
}
