import type { Measure } from '../../model/query.ts';
import { MAX_INNER_MARKS, type Mark } from '../../model/result.ts';
import type { Slots } from '../arrays.ts';
import type { Scope } from '../scope.ts';
import { NONE } from '../store/interner.ts';
import { INDEX_LIMIT } from './aggregates.ts';
import type { Axis, Layout } from './axis.ts';
import { Breakdown } from './breakdown.ts';
import { Fold, foldedGroups } from './fold.ts';
import { MeasuredGroups } from './measured-groups.ts';

export interface Shown {
  axis: Axis;
  layout: Layout;
}

/** The marks, their inner groups, and the series if there are any. */
export type Levels = [marks: Shown, inner: Shown, series?: Shown];

/** The measures of each inner group of each mark, in total and in each series. */
export class Nesting {
  readonly #folds: Fold[];
  readonly #pairs: Breakdown;
  readonly #rows: () => Slots;
  readonly #createCells: (() => MeasuredGroups) | undefined;
  /** Built once there are few enough pairs to show. */
  #cells: MeasuredGroups | undefined;

  constructor(levels: Levels, measures: Measure[], rows: () => Slots, scope: Scope) {
    this.#folds = levels.flatMap((it) => (it ? new Fold(it.axis, it.layout) : []));
    const [marks, inner, series] = this.#folds;
    const pairs = new Breakdown(marks!, inner!, measures, rows(), scope);
    this.#pairs = pairs;
    this.#rows = rows;
    this.#createCells =
      series &&
      (() =>
        new MeasuredGroups(
          {
            keyOf: (slot) => pairs.groupOf(slot) * INDEX_LIMIT + series.groupOf(slot),
            vectors: this.#folds.map(({ vector }) => vector),
          },
          measures,
          scope,
        ));
  }

  /** False once a group has entered or left any of the layouts. */
  suits(levels: Levels): boolean {
    return this.#folds.every((fold, index) => fold.folds(levels[index]!.layout));
  }

  add(slots: Slots): void {
    this.#pairs.add(slots);
    this.#cells?.add(slots);
  }

  remove(slots: Slots): void {
    this.#cells?.remove(slots);
    this.#pairs.remove(slots);
  }

  /** For each mark its inner marks, unless they are too many. */
  innerMarks([marks, inner, series]: Levels): Mark[][] | undefined {
    const innerGroups = foldedGroups(inner.layout);
    const pairsOf = (mark: number): { pair: number; place: number }[] =>
      innerGroups
        .map((group, place) => ({ pair: this.#pairs.find(mark, group), place }))
        .filter(({ pair }) => pair !== NONE);
    const listed = foldedGroups(marks.layout).map(pairsOf);
    if (listed.flat().length > MAX_INNER_MARKS) return undefined;

    const cells = this.#builtCells();
    const seriesGroups = series ? foldedGroups(series.layout) : [];
    return listed.map((pairs) =>
      pairs.map(({ pair, place }): Mark => {
        const entry = inner.layout.entries[place];
        const bySeries = seriesGroups.map((it) => {
          const group = it === NONE ? NONE : cells!.groups.find(pair * INDEX_LIMIT + it);
          return group === NONE ? null : cells!.values(group);
        });
        return {
          ...(entry ? { key: entry.key } : { key: null, other: true }),
          values: this.#pairs.values(pair),
          ...(series && { bySeries }),
        };
      }),
    );
  }

  #builtCells(): MeasuredGroups | undefined {
    if (this.#cells) return this.#cells;
    this.#cells = this.#createCells?.();
    this.#cells?.add(this.#rows());
    return this.#cells;
  }
}
