import { dequal } from 'dequal';
import type { Clock } from '../../model/calendar.ts';
import { QueryError, Scope, type ColumnReader } from '../scope.ts';
import { covers, type RollupPlan, type RollupPlans } from './plan.ts';
import { Rollup } from './rollup.ts';

/** With fewer rows to a cell, a rollup saves too little. One for a single filter must repay itself at once. */
const ROWS_A_CELL = { present: 16, next: 4 };

/** The rollups that the watched queries call for. */
export class Rollups {
  readonly #columnSet: ColumnReader;
  #built: Rollup[] = [];
  /** Tried, and not worth having. */
  #declined: RollupPlan[] = [];

  constructor(columnSet: ColumnReader) {
    this.#columnSet = columnSet;
  }

  get built(): readonly Rollup[] {
    return this.#built;
  }

  /** One that can answer a query. */
  find({ present, next }: RollupPlans): Rollup | undefined {
    return this.#smallestFor(next) ?? (present && this.#smallestFor(present));
  }

  /** Builds those that it takes to answer some queries now. */
  buildPresent(queries: RollupPlans[], clock: Clock): void {
    const wanted = queries.filter((it) => !this.find(it)).flatMap(({ present }) => present ?? []);
    while (this.#buildOne(wanted, ROWS_A_CELL.present, clock));
  }

  /** Tries for one that their next filter may need, and says whether any was lacking. */
  buildNext(queries: RollupPlans[], clock: Clock): boolean {
    const wanted = queries.map(({ next }) => next);
    return this.#buildOne(wanted, ROWS_A_CELL.next, clock);
  }

  keepOnly(queries: RollupPlans[]): void {
    const wanted = queries.flatMap(({ present, next }) => (present ? [present, next] : [next]));
    const isWanted = (plan: RollupPlan): boolean => wanted.some((it) => covers(plan, it));
    this.#built = this.#built.filter(({ plan }) => isWanted(plan));
    this.#declined = this.#declined.filter(isWanted);
  }

  /** Call before each reading. */
  expire(clock: Clock): void {
    this.#built = this.#built.filter(({ scope }) => scope.covers(clock));
    for (const { scans } of this.#built) scans.forget();
  }

  #smallestFor(plan: RollupPlan): Rollup | undefined {
    return this.#built.filter((it) => covers(it.plan, plan)).sort((a, b) => a.size - b.size)[0];
  }

  /** The finest go first, since they may serve the others too. */
  #buildOne(wanted: RollupPlan[], rowsACell: number, clock: Clock): boolean {
    const [plan, ...others] = wanted
      .filter((it) => !this.#smallestFor(it) && !this.#declined.some((other) => dequal(it, other)))
      .sort((a, b) => b.columns.length - a.columns.length || b.summed.length - a.summed.length);
    if (!plan) return false;
    const rollup = this.#tryBuilding(plan, others, rowsACell, clock);
    if (rollup) this.#built.push(rollup);
    else this.#declined.push(plan);
    return true;
  }

  #tryBuilding(
    plan: RollupPlan,
    others: RollupPlan[],
    rowsACell: number,
    clock: Clock,
  ): Rollup | undefined {
    try {
      return Rollup.build(plan, others, rowsACell, new Scope(this.#columnSet, clock));
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      // The query itself reports it, and must not cost this one its rollup.
      return others.length > 0 ? this.#tryBuilding(plan, [], rowsACell, clock) : undefined;
    }
  }
}
