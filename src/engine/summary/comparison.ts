import type { TimeUnit } from '../../model/calendar.ts';
import { elapsedSpans } from '../../model/elapsed.ts';
import type { ResolvedRange } from '../../model/period.ts';
import type { SummaryQuery } from '../../model/query.ts';
import { MAX_MARKS, type Mark, type SummaryResult } from '../../model/result.ts';
import type { Cell } from '../../model/row.ts';
import { Timeline } from '../../model/timeline.ts';
import type { Slots } from '../arrays.ts';
import { compareItems } from '../order/sort-key.ts';
import type { Scope } from '../scope.ts';
import { during } from '../selector.ts';
import { NONE } from '../store/interner.ts';
import { BLANK, type Vector } from '../store/vector.ts';
import { BLANK_KEY } from './axis.ts';
import { ComparedSide, type SidePlan } from './compared-side.ts';
import { bucketAt, earlierBuckets } from './earlier-buckets.ts';

/** For the rows of a day that only the earlier period has. */
const NO_MARK = -Infinity;

export interface ComparisonPlan {
  query: SummaryQuery;
  range: ResolvedRange;
  /** That of the first grouping, if it is by time. */
  unit: TimeUnit | undefined;
  /** Gives all the rows that meet the query's filter. */
  rows: () => Slots;
}

/** A period's measures beside those of an earlier one, each as far as the period has elapsed. */
export class Comparison {
  /** Its own, because elapsed time moves on far more often than the period does. */
  readonly scope: Scope;
  readonly #plan: ComparisonPlan;
  readonly #overlaps: boolean;
  readonly #current: ComparedSide;
  readonly #previous: ComparedSide;
  /** The first grouping's column, if its marks can be compared. */
  readonly #grouped: Vector | undefined;
  /** On a time axis, the keys of the buckets that have an earlier one. */
  readonly #matched: Set<number> | undefined;

  constructor(plan: ComparisonPlan, scope: Scope) {
    const { query, range, unit } = plan;
    const dates = scope.vector(query.period!.column);
    const baseline = typeof query.compare === 'string' ? query.compare : 'period';
    const spans = elapsedSpans(range, dates.type, scope.clock, baseline);
    scope.endBy(Math.min(spans.movesAt, range.movesAt));
    this.scope = scope;
    this.#plan = plan;
    this.#overlaps = spans.overlaps;

    const current: SidePlan = { select: during(dates, spans.current) };
    const previous: SidePlan = { select: during(dates, spans.previous) };
    const [grouping] = query.groupBy;
    // The bins of one period say nothing of another's, and a period holds a weekday more or less often.
    const isByMark =
      !spans.overlaps && query.compare !== true && !grouping?.bin && !grouping?.cycle;
    const column = isByMark ? grouping?.column : undefined;
    if (column !== undefined && !unit) {
      const vector = (this.#grouped = scope.vector(column));
      const keyOf = (slot: number): number =>
        Number.isNaN(vector.at(slot)) ? BLANK_KEY : vector.at(slot);
      current.key = previous.key = { keyOf, vectors: [vector] };
    } else if (unit && column === query.period!.column) {
      const timeline = Timeline.of(dates.type, scope.clock);
      const buckets = earlierBuckets(spans, timeline, unit, query.accumulates ?? false);
      const vectors = [dates];
      current.key = { keyOf: (slot) => timeline.floor(dates.at(slot), unit), vectors };
      previous.key = {
        keyOf: (slot) => bucketAt(buckets, dates.at(slot))?.key ?? NO_MARK,
        vectors,
      };
      this.#grouped = dates;
      this.#matched = new Set(buckets.map(({ key }) => key));
    }
    this.#current = new ComparedSide(current, query.measures, scope);
    this.#previous = new ComparedSide(previous, query.measures, scope);
    this.update('add', plan.rows());
  }

  /** Says whether any of the rows falls in either period. */
  update(change: 'add' | 'remove', slots: Slots): boolean {
    return [this.#current, this.#previous].map((it) => it.update(change, slots)).includes(true);
  }

  /** Adds the comparison to a result and to its marks. */
  addTo(result: SummaryResult): void {
    const { query, rows } = this.#plan;
    const current = this.#current.totals.totals();
    const blanks = current.map(() => null);
    // `true` counts a period with no rows as zero, as it always has.
    const isEmpty = this.#previous.totals.rowCount === 0 && query.compare !== true;
    if (this.#overlaps || isEmpty) {
      const lacking = this.#overlaps ? 'overlap' : 'no-rows';
      result.comparison = { current, previous: blanks, lacking };
      return;
    }
    result.comparison = { current, previous: this.#previous.totals.totals() };
    if (!this.#grouped) return;

    if (query.groupBy.length === 1) this.#addEarlierGroups(result);
    const shown = this.#keysOf(result.marks);
    result.marks = result.marks.map((mark) => {
      const key = this.#storedKey(mark.key);
      if (!mark.other && this.#matched?.has(key) === false) return mark;
      const measure = (side: ComparedSide): Cell[] =>
        mark.other ? side.valuesOutside(shown, rows) : side.valuesAt(key);
      const comparison = { current: measure(this.#current), previous: measure(this.#previous) };
      return { ...mark, comparison };
    });
  }

  /** A group that has gone is a change too. These follow the others, for as long as there is room. */
  #addEarlierGroups(result: SummaryResult): void {
    const { top = MAX_MARKS, other } = this.#plan.query.groupBy[0]!;
    if (this.#matched || result.groupCount > top) return;
    const vector = this.#grouped!;
    const cellValue = (key: number): number => (key === BLANK_KEY ? BLANK : key);
    const shown = this.#keysOf(result.marks);
    const gone = this.#previous.keys().filter((key) => !shown.has(key));
    const byKey = [{ read: cellValue, dictionary: vector.dictionary }];
    gone.sort((a, b) => compareItems(byKey, a, b));

    const values = this.#current.totals.values(NONE);
    const room = top - result.groupCount;
    const added = gone
      .slice(0, room)
      .map((key) => ({ key: vector.decode(cellValue(key)), values }));
    result.marks.push(...added);
    if (gone.length <= room) return;
    if (other) result.marks.push({ key: null, other: true, values });
    result.reduced ||= this.#plan.query.groupBy[0]!.top === undefined;
  }

  #keysOf(marks: Mark[]): Set<number> {
    return new Set(marks.filter((mark) => !mark.other).map(({ key }) => this.#storedKey(key)));
  }

  #storedKey(key: Cell): number {
    if (key === null) return BLANK_KEY;
    const vector = this.#grouped!;
    return vector.dictionary ? vector.dictionary.find(String(key)) : vector.encode(key);
  }
}
