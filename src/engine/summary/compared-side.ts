import { dequal } from 'dequal';
import type { Measure } from '../../model/query.ts';
import type { Cell } from '../../model/row.ts';
import { keep, type Slots } from '../arrays.ts';
import type { Scope } from '../scope.ts';
import type { Selector } from '../selector.ts';
import { MeasuredGroups, Totals, type GroupKey } from './measured-groups.ts';

export interface SidePlan {
  select: Selector;
  /** The key of the mark that a row counts towards. Absent when only the totals are compared. */
  key?: GroupKey;
}

/** One of the two periods of a comparison, measured in total and for each mark. */
export class ComparedSide {
  readonly totals: Totals;
  readonly #plan: SidePlan;
  readonly #byMark: MeasuredGroups | undefined;
  readonly #createTotals: () => Totals;
  #other: { shown: Set<number>; totals: Totals } | undefined;

  constructor(plan: SidePlan, measures: Measure[], scope: Scope) {
    this.#plan = plan;
    this.#createTotals = () => new Totals(measures, scope);
    this.totals = this.#createTotals();
    this.#byMark = plan.key && new MeasuredGroups(plan.key, measures, scope);
  }

  /** Says whether any of the rows falls in the period. */
  update(change: 'add' | 'remove', slots: Slots): boolean {
    const selected = this.#plan.select(slots);
    this.totals[change](selected);
    this.#byMark?.[change](selected);
    this.#other?.totals[change](this.#outside(this.#other.shown, selected));
    return selected.length > 0;
  }

  keys(): number[] {
    const { groups } = this.#byMark!;
    return Array.from(groups.indexes(), (group) => groups.keyAt(group));
  }

  valuesAt(key: number): Cell[] {
    return this.#byMark!.values(this.#byMark!.groups.find(key));
  }

  /** Measures "Other", which takes a scan whenever the keys that are shown change. */
  valuesOutside(shown: Set<number>, rows: () => Slots): Cell[] {
    if (!this.#other || !dequal(this.#other.shown, shown)) {
      this.#other = { shown, totals: this.#createTotals() };
      this.#other.totals.add(this.#outside(shown, this.#plan.select(rows())));
    }
    return this.#other.totals.totals();
  }

  #outside(shown: Set<number>, slots: Slots): Slots {
    return keep(slots, (slot) => !shown.has(this.#plan.key!.keyOf(slot)));
  }
}
