import type { TimeUnit } from '../../model/calendar.ts';
import { elapsedSpans } from '../../model/elapsed.ts';
import { allOf } from '../../model/filter.ts';
import { measuredRows } from '../../model/measure.ts';
import { spanFor, type ResolvedRange, type Span } from '../../model/period.ts';
import type { SummaryQuery } from '../../model/query.ts';
import type { SummaryResult } from '../../model/result.ts';
import { floorTo } from '../../model/timeline.ts';
import { MINUTE } from '../../model/zone.ts';
import type { Slots } from '../arrays.ts';
import { Scope, TIMES } from '../scope.ts';
import { Selection } from '../selection.ts';
import { during } from '../selector.ts';
import type { Vector } from '../store/vector.ts';
import type { View } from '../view.ts';
import { Comparison } from './comparison.ts';
import { Totals } from './measured-groups.ts';
import { Groupings } from './groupings.ts';

interface ResolvedPeriod {
  vector: Vector;
  range: ResolvedRange;
  /** The range as values of the column. */
  span: Span;
  /** The part of it whose rows count. */
  counted: Span;
}

function resolvePeriod({ period, soFar }: SummaryQuery, scope: Scope): ResolvedPeriod | undefined {
  if (!period) return undefined;
  const vector = scope.vector(period.column, TIMES);
  const range = scope.range(period.column, period.range);
  const span = spanFor(vector.type, range, scope.clock.timeZone);
  if (!soFar) return { vector, range, span, counted: span };
  const { current, movesAt } = elapsedSpans(range, vector.type, scope.clock);
  scope.endBy(movesAt);
  return { vector, range, span, counted: current };
}

export class SummaryView implements View {
  readonly #query: SummaryQuery;
  /** The rows that meet the filter, in the period or not. */
  readonly #filtered: Selection;
  readonly #period: ResolvedPeriod | undefined;
  readonly #totals: Totals;
  readonly #groupings: Groupings;
  #comparison: Comparison | undefined;

  constructor(query: SummaryQuery, scope: Scope) {
    const { measures } = query;
    this.#query = query;
    this.#filtered = Selection.of(allOf(measuredRows(measures), query.filter), scope);
    this.#period = resolvePeriod(query, scope);
    this.#totals = new Totals(measures, scope);

    const [marks, series, inner] = [query.groupBy[0], query.groupBy[1], query.inner].map(
      (grouping, index) =>
        grouping && {
          grouping,
          measures,
          order: index === 0 ? query.order : undefined,
          period: grouping.column === query.period?.column ? this.#period?.span : undefined,
        },
    );
    const dates = JSON.stringify([query.period, query.soFar]);
    const counted = this.#filtered.and(dates, (slots) => this.#inPeriod(slots));
    const rows = (): Slots => counted.all();
    this.#groupings = new Groupings({ marks, series, inner }, measures, rows, scope);

    const slots = rows();
    this.#groupings.build(slots);
    this.#totals.start(slots, this.#groupings.byMark);
  }

  add(slots: Slots): boolean {
    return this.#update('add', slots);
  }

  remove(slots: Slots): boolean {
    return this.#update('remove', slots);
  }

  result(scope: Scope): SummaryResult {
    const result: SummaryResult = {
      kind: 'summary',
      totals: this.#totals.totals(),
      rowCount: this.#totals.rowCount,
      ...this.#groupings.result(),
    };
    if (this.#query.outermost) result.outermost = this.#groupings.outermost;
    if (!this.#period) return result;

    const { start, end } = this.#period.range;
    const { now } = scope.clock;
    result.period = { start, end, now };
    // A pace line moves for as long as the period runs.
    if (now < end) scope.endBy(Math.max(start, floorTo(now, MINUTE) + MINUTE));
    if (this.#query.compare) this.#comparisonAt(this.#period, result.unit, scope).addTo(result);
    return result;
  }

  #inPeriod(slots: Slots): Slots {
    return this.#period ? during(this.#period.vector, this.#period.counted)(slots) : slots;
  }

  #update(change: 'add' | 'remove', slots: Slots): boolean {
    const filtered = this.#filtered.among(slots);
    const compared = this.#comparison?.update(change, filtered) ?? false;
    const selected = this.#inPeriod(filtered);
    if (selected.length === 0) return compared;
    this.#totals[change](selected);
    this.#groupings[change](selected);
    return true;
  }

  /** The unit of an axis that is compared follows from the period, so it holds as long as this view. */
  #comparisonAt(
    { range }: ResolvedPeriod,
    unit: TimeUnit | undefined,
    { columnSet, clock }: Scope,
  ): Comparison {
    if (!this.#comparison?.scope.covers(clock)) {
      const rows = (): Slots => this.#filtered.all();
      const plan = { query: this.#query, range, unit, rows };
      this.#comparison = new Comparison(plan, new Scope(columnSet, clock));
    }
    return this.#comparison;
  }
}
