import { elapsedSpans, type ResolvedRange } from '../../model/period.ts';
import type { Measure } from '../../model/query.ts';
import type { SummaryResult } from '../../model/result.ts';
import type { Slots } from '../arrays.ts';
import type { Scope } from '../scope.ts';
import { during, type Selector } from '../selector.ts';
import type { Vector } from '../store/vector.ts';
import { Totals } from './measured-groups.ts';

interface Side {
  select: Selector;
  totals: Totals;
}

/** A period's totals beside those of the one before, each as far as the period has elapsed. */
export class Comparison {
  /** Its own, because elapsed time moves on far more often than the period does. */
  readonly scope: Scope;
  readonly #sides: [current: Side, previous: Side];

  constructor(vector: Vector, range: ResolvedRange, measures: Measure[], scope: Scope) {
    const { current, previous, movesAt } = elapsedSpans(range, vector.type, scope.clock);
    scope.endBy(Math.min(movesAt, range.movesAt));
    this.scope = scope;
    this.#sides = [
      { select: during(vector, current), totals: new Totals(measures, scope) },
      { select: during(vector, previous), totals: new Totals(measures, scope) },
    ];
  }

  /** Says whether any of the rows falls in either period. */
  update(change: 'add' | 'remove', slots: Slots): boolean {
    let count = 0;
    for (const { select, totals } of this.#sides) {
      const selected = select(slots);
      totals[change](selected);
      count += selected.length;
    }
    return count > 0;
  }

  result(): SummaryResult['comparison'] {
    const [current, previous] = this.#sides;
    return { current: current.totals.totals(), previous: previous.totals.totals() };
  }
}
