import { allOf, conjuncts, type Filter } from '../model/filter.ts';
import type { Slots } from './arrays.ts';
import type { Scans, Step } from './scans.ts';
import type { Scope } from './scope.ts';
import { filterSelector, type Selector } from './selector.ts';

/** A click on a mark asks for a value, which keeps few rows and so is tested first. */
function turnOf(part: Filter): number {
  return 'op' in part && (part.op === 'is' || part.op === 'in') ? 0 : 1;
}

/** The rows that a query is about. */
export class Selection {
  readonly #steps: Step[];
  readonly #scans: Scans;

  static of(filter: Filter | undefined, scope: Scope): Selection {
    const steps = conjuncts(allOf(filter)).map((part) => ({
      name: JSON.stringify(part),
      select: filterSelector(part, scope),
      turn: turnOf(part),
    }));
    // Of equals the last goes first: a board's conditions follow each widget's own, and are shared.
    steps.reverse().sort((a, b) => a.turn - b.turn);
    return new Selection(steps, scope.columnSet.scans);
  }

  private constructor(steps: Step[], scans: Scans) {
    this.#steps = steps;
    this.#scans = scans;
  }

  /** `name` must say all that decides what the selector keeps. */
  and(name: string, select: Selector): Selection {
    return new Selection([...this.#steps, { name, select }], this.#scans);
  }

  /** For building and reading a view, not for following a change. */
  all(): Slots {
    return this.#scans.through(this.#steps);
  }

  among(slots: Slots): Slots {
    return this.#steps.reduce((kept, { select }) => select(kept), slots);
  }
}
