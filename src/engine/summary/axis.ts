import type { Span } from '../../model/period.ts';
import type { Grouping, Measure, SummaryQuery } from '../../model/query.ts';
import type { Cell } from '../../model/row.ts';
import type { Slots } from '../arrays.ts';
import { compareItems, type SortKey } from '../order/sort-key.ts';
import type { Scope } from '../scope.ts';
import { NONE } from '../store/interner.ts';
import { BLANK, type Vector } from '../store/vector.ts';
import { dividerFor, type Divider } from './divider.ts';
import { MarkList } from './mark-list.ts';
import { MeasuredGroups } from './measured-groups.ts';
import type { Gauge } from './measures.ts';
import { Ranking } from './ranking.ts';

/** NaN cannot be a key, since it does not equal itself. */
export const BLANK_KEY = Infinity;

export interface AxisPlan {
  grouping: Grouping;
  measures: Measure[];
  order?: SummaryQuery['order'];
  /** The query's period, if it is on the grouping's column. */
  period?: Span;
}

/** The groups of an axis that a result shows, in order. */
export interface Layout {
  /** A bucket with no rows has the group `NONE`. */
  entries: { key: Cell; group: number }[];
  /** Whether some groups are left out. */
  partial: boolean;
  /** Whether they are to be measured as "Other". */
  other: boolean;
  reduced: boolean;
}

/** One grouping of a summary: its groups, their measures, and which of them to show. */
export class Axis {
  readonly vector: Vector;
  readonly measured: MeasuredGroups;
  readonly buckets: Divider | undefined;
  readonly markList: MarkList;
  readonly #plan: AxisPlan;
  readonly #firstMeasure: Gauge;
  #ranking: Ranking | undefined;
  /** Holds until a group comes or goes, which is seldom. */
  #known: { outermost?: [number, number]; run?: Layout['entries']; byKey?: Layout['entries'] } = {};

  constructor(plan: AxisPlan, slots: Slots, scope: Scope) {
    const vector = scope.vector(plan.grouping.column);
    const buckets = dividerFor(plan.grouping, plan.period, slots, scope);
    const keyOf = (slot: number): number => {
      const value = vector.at(slot);
      if (Number.isNaN(value)) return BLANK_KEY;
      return buckets ? buckets.keyOf(value) : value;
    };

    this.#plan = plan;
    this.vector = vector;
    this.buckets = buckets;
    this.measured = new MeasuredGroups({ keyOf, vectors: [vector] }, plan.measures, scope);
    this.measured.add(slots);
    this.markList = new MarkList(this.measured);
    this.measured.onTouch = (groups) => {
      this.markList.touch(groups);
      this.#ranking?.touch(groups);
    };
    this.#firstMeasure = this.measured.gauges[0] ?? {
      read: (group) => this.measured.groups.uses(group),
    };
  }

  add(slots: Slots): void {
    const { size } = this.measured.groups;
    this.buckets?.add?.(slots);
    this.measured.add(slots);
    if (this.measured.groups.size !== size) this.#known = {};
  }

  remove(slots: Slots): void {
    const { size } = this.measured.groups;
    this.buckets?.remove?.(slots);
    this.measured.remove(slots);
    if (this.measured.groups.size !== size) this.#known = {};
  }

  /** False once the rows have spread or shrunk so far that they call for other buckets. */
  hasRightBuckets(rows: () => Slots): boolean {
    return this.buckets?.stillSuits?.(...this.#outermostKeys(), rows) ?? true;
  }

  /** Of a column of numbers or times. */
  outermost(): [first: Cell, last: Cell] {
    const [first, last] = this.#outermostKeys();
    return first > last ? [null, null] : [this.#cellOf(first), this.#cellOf(last)];
  }

  /** `limit` holds where the grouping has no `top` of its own. */
  layout(limit: number, unbroken: boolean): Layout {
    const { grouping, order } = this.#plan;
    const coarsened = this.buckets?.reduced ?? false;
    const inKeyOrder = unbroken && grouping.top === undefined && order?.by !== 'measure';
    const run = inKeyOrder && this.buckets?.unbrokenRun(...this.#outermostKeys());
    if (run) {
      const entries = (this.#known.run ??= this.#runEntries(run));
      return { entries, partial: false, other: false, reduced: coarsened };
    }

    const { groups } = this.measured;
    const count = grouping.top ?? limit;
    const partial = groups.size > count;
    return {
      entries: partial ? this.#entriesOf(this.#best(count)) : this.#allEntries(),
      partial,
      other: partial && grouping.other === true,
      reduced: coarsened || (partial && grouping.top === undefined),
    };
  }

  #allEntries(): Layout['entries'] {
    const list = (): Layout['entries'] => this.#entriesOf([...this.measured.groups.indexes()]);
    return this.#plan.order?.by === 'measure' ? list() : (this.#known.byKey ??= list());
  }

  #entriesOf(groups: number[]): Layout['entries'] {
    return this.#sorted(groups).map((group) => ({ key: this.#keyCell(group), group }));
  }

  #runEntries(starts: number[]): Layout['entries'] {
    const { groups } = this.measured;
    const entries = starts.map((it) => ({ key: this.#cellOf(it), group: groups.find(it) }));
    if (this.#plan.order?.descending) entries.reverse();
    const blank = groups.find(BLANK_KEY);
    return blank === NONE ? entries : [...entries, { key: null, group: blank }];
  }

  #best(count: number): number[] {
    const { order } = this.#plan;
    const descending = order?.by !== 'measure' || order.descending;
    this.#ranking ??= new Ranking(
      this.measured,
      this.#firstMeasure,
      descending,
      this.#byKey(false),
    );
    return this.#ranking.best(count);
  }

  #sorted(groups: number[]): number[] {
    const { by = 'key', descending = false } = this.#plan.order ?? {};
    const keys = by === 'key' ? [this.#byKey(descending)] : this.#byMeasure(groups, descending);
    return groups.sort((a, b) => compareItems(keys, a, b));
  }

  #byKey(descending: boolean): SortKey {
    const { dictionary } = this.vector;
    return { read: (group) => this.#keyValue(group), dictionary, descending };
  }

  #byMeasure(groups: number[], descending: boolean): SortKey[] {
    const { read, vector } = this.#firstMeasure;
    const scores = new Map(groups.map((group) => [group, read(group)]));
    return [
      { read: (group) => Number(Number.isNaN(this.#keyValue(group))) },
      { read: (group) => scores.get(group)!, dictionary: vector?.dictionary, descending },
      this.#byKey(false),
    ];
  }

  #keyValue(group: number): number {
    const key = this.measured.groups.keyAt(group);
    return key === BLANK_KEY ? BLANK : key;
  }

  #keyCell(group: number): Cell {
    return this.#cellOf(this.#keyValue(group));
  }

  #cellOf(key: number): Cell {
    return this.buckets && !Number.isNaN(key) ? this.buckets.cellOf(key) : this.vector.decode(key);
  }

  #outermostKeys(): [first: number, last: number] {
    if (this.#known.outermost) return this.#known.outermost;
    let [first, last] = [Infinity, -Infinity];
    for (const group of this.measured.groups.indexes()) {
      const key = this.#keyValue(group);
      if (key < first) first = key;
      if (key > last) last = key;
    }
    return (this.#known.outermost = [first, last]);
  }
}
