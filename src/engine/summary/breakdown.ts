import type { Measure } from '../../model/query.ts';
import type { Cell } from '../../model/row.ts';
import { keep, type Slots } from '../arrays.ts';
import type { Scope } from '../scope.ts';
import { NONE } from '../store/interner.ts';
import { INDEX_LIMIT } from './aggregates.ts';
import type { Axis, Layout } from './axis.ts';
import { GroupTable, Totals } from './group-table.ts';

/** Stands for all the groups of an axis that are not shown. */
export const OTHER = INDEX_LIMIT - 1;

/** Tells the groups of an axis that are shown from those that are not. */
export class Fold {
  readonly #axis: Axis;
  readonly #shown: Set<number> | undefined;

  constructor(axis: Axis, { entries, partial }: Layout) {
    this.#axis = axis;
    this.#shown = partial ? new Set(entries.map(({ group }) => group)) : undefined;
  }

  groupOf(slot: number): number {
    const group = this.#axis.table.groupOf(slot);
    return !this.#shown || this.#shown.has(group) ? group : OTHER;
  }

  fits({ entries, partial }: Layout): boolean {
    const shown = this.#shown;
    if (!shown) return !partial;
    return partial && shown.size === entries.length && entries.every((it) => shown.has(it.group));
  }
}

/** The measures of the rows that an axis leaves out. They hold while it shows the same groups. */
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
    return keep(slots, (slot) => this.fold.groupOf(slot) === OTHER);
  }
}

/** The measures of each shown mark in each shown series. */
export class Breakdown extends GroupTable {
  readonly marks: Fold;
  readonly series: Fold;

  constructor(marks: Fold, series: Fold, measures: Measure[], slots: Slots, scope: Scope) {
    super((slot) => marks.groupOf(slot) * INDEX_LIMIT + series.groupOf(slot), measures, scope);
    this.marks = marks;
    this.series = series;
    this.add(slots);
  }

  valuesAt(mark: number, series: number): Cell[] | null {
    const group = mark === NONE ? NONE : this.groups.find(mark * INDEX_LIMIT + series);
    return group === NONE ? null : this.values(group);
  }
}
