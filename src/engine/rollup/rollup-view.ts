import type { SummaryQuery } from '../../model/query.ts';
import type { SummaryResult } from '../../model/result.ts';
import type { Slots } from '../arrays.ts';
import { Scope } from '../scope.ts';
import { Selection } from '../selection.ts';
import { SummaryView } from '../summary/summary-view.ts';
import type { View } from '../view.ts';
import { withoutFixed } from './plan.ts';
import type { Rollup } from './rollup.ts';

/** A summary read from a rollup's few cells, and read afresh after a change to any of its rows. */
export class RollupView implements View {
  readonly rollup: Rollup;
  readonly #selection: Selection;
  readonly #summarise: () => SummaryView;
  #summary: SummaryView | undefined;

  constructor(query: SummaryQuery, rollup: Rollup, scope: Scope) {
    const ofCells = new Scope(rollup, scope.clock);
    this.rollup = rollup;
    this.#selection = Selection.of(query.filter, scope);
    this.#summarise = () => new SummaryView(withoutFixed(query, rollup.plan), ofCells);
    this.#summary = this.#summarise();
    scope.relyOn(rollup.scope);
    scope.relyOn(ofCells);
  }

  add(slots: Slots): boolean {
    const isTouched = this.#selection.among(slots).length > 0;
    if (isTouched) this.#summary = undefined;
    return isTouched;
  }

  remove(slots: Slots): boolean {
    return this.add(slots);
  }

  result(scope: Scope): SummaryResult {
    const ofCells = new Scope(this.rollup, scope.clock);
    const result = (this.#summary ??= this.#summarise()).result(ofCells);
    scope.relyOn(ofCells);
    return result;
  }
}
