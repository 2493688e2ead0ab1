import type { Measure } from '../../model/query.ts';
import type { Cell } from '../../model/row.ts';
import { keepAlike } from '../alike.ts';
import type { Slots } from '../arrays.ts';
import type { Scope } from '../scope.ts';
import { NONE } from '../store/interner.ts';
import { INDEX_LIMIT } from './aggregates.ts';
import { OTHER, type Fold } from './fold.ts';
import { MeasuredGroups, Totals } from './measured-groups.ts';

/** The measures of the rows that an axis leaves out. */
export class Remainder {
  readonly fold: Fold;
  readonly #totals: Totals;

  constructor(fold: Fold, measures: Measure[], slots: Slots, scope: Scope) {
    this.fold = fold;
    this.#totals = new Totals(measures, scope);
    this.add(slots);
  }

  add(slots: Slots): void {
    this.#totals.add(this.#leftOut(slots));
  }

  remove(slots: Slots): void {
    this.#totals.remove(this.#leftOut(slots));
  }

  values(): Cell[] {
    return this.#totals.totals();
  }

  #leftOut(slots: Slots): Slots {
    return keepAlike(slots, this.fold.vector, (slot) => this.fold.groupOf(slot) === OTHER);
  }
}

/** The measures of each shown mark in each shown series. */
export class Breakdown extends MeasuredGroups {
  readonly marks: Fold;
  readonly series: Fold;

  constructor(marks: Fold, series: Fold, measures: Measure[], slots: Slots, scope: Scope) {
    const keyOf = (slot: number): number =>
      marks.groupOf(slot) * INDEX_LIMIT + series.groupOf(slot);
    super({ keyOf, vectors: [marks.vector, series.vector] }, measures, scope);
    this.marks = marks;
    this.series = series;
    this.add(slots);
  }

  find(mark: number, series: number): number {
    return mark === NONE ? NONE : this.groups.find(mark * INDEX_LIMIT + series);
  }

  valuesAt(mark: number, series: number): Cell[] | null {
    const group = this.find(mark, series);
    return group === NONE ? null : this.values(group);
  }
}
