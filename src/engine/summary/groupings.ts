import type { Measure } from '../../model/query.ts';
import { MAX_MARKS, type Group, type Mark, type SummaryResult } from '../../model/result.ts';
import type { Slots } from '../arrays.ts';
import type { Scope } from '../scope.ts';
import { Axis, type AxisPlan, type Layout } from './axis.ts';
import { Breakdown, Remainder } from './breakdown.ts';
import { Fold, foldedGroups } from './fold.ts';
import type { MeasuredGroups } from './measured-groups.ts';
import { Nesting, type Levels, type Shown } from './nesting.ts';

/** With no `top`, a result has room for at least this many series, however many marks it has. */
const MIN_SERIES = 20;

type Grouped = Omit<SummaryResult, 'kind' | 'totals' | 'rowCount'>;

/** A query has at most one of each. */
export interface AxisPlans {
  marks?: AxisPlan;
  series?: AxisPlan;
  inner?: AxisPlan;
}

/**
 * A summary's marks and series. What depends on which groups are shown ("Other", and the marks by
 * series) is built when a result first needs it, and adjusted when a group enters or leaves the top.
 */
export class Groupings {
  readonly #plans: AxisPlans;
  readonly #measures: Measure[];
  readonly #rows: () => Slots;
  readonly #scope: Scope;
  #axes: Axis[] = [];
  #axis: Partial<Record<keyof AxisPlans, Axis>> = {};
  readonly #remainders = new Map<Axis, Remainder>();
  #breakdown: Breakdown | undefined;
  #nesting: Nesting | undefined;

  /** `rows` gives all the rows that the summary measures. */
  constructor(plans: AxisPlans, measures: Measure[], rows: () => Slots, scope: Scope) {
    this.#plans = plans;
    this.#measures = measures;
    this.#rows = rows;
    this.#scope = scope;
  }

  /** The rows as the first axis groups them. */
  get byMark(): MeasuredGroups | undefined {
    return this.#axis.marks?.measured;
  }

  get outermost(): SummaryResult['outermost'] {
    return this.#axis.marks?.outermost();
  }

  build(slots: Slots): void {
    const [marks, series, inner] = [this.#plans.marks, this.#plans.series, this.#plans.inner].map(
      (plan) => plan && new Axis(plan, slots, this.#scope),
    );
    this.#axis = { marks, series, inner };
    this.#axes = [marks, series, inner].filter((axis) => axis !== undefined);
    this.#remainders.clear();
    this.#breakdown = undefined;
    this.#nesting = undefined;
  }

  // The folded tables look groups up in the axes, so rows reach the axes first and leave them last.
  add(slots: Slots): void {
    for (const axis of this.#axes) axis.add(slots);
    for (const remainder of this.#remainders.values()) remainder.add(slots);
    this.#breakdown?.add(slots);
    this.#nesting?.add(slots);
  }

  remove(slots: Slots): void {
    this.#nesting?.remove(slots);
    this.#breakdown?.remove(slots);
    for (const remainder of this.#remainders.values()) remainder.remove(slots);
    for (const axis of this.#axes) axis.remove(slots);
  }

  result(): Grouped {
    if (!this.#axes.every((axis) => axis.hasRightBuckets(this.#rows))) this.build(this.#rows());
    const { marks: first, series: second, inner } = this.#axis;
    if (!first) return { marks: [], series: [], groupCount: 0, reduced: false };

    const layout = first.layout(MAX_MARKS, true);
    const result: Grouped = {
      marks: this.#groupsOf(first, layout),
      series: [],
      ...first.buckets?.division,
      groupCount: first.measured.groups.size,
      reduced: layout.reduced,
    };
    const marks = { axis: first, layout };
    const series = second && this.#addSeries(result, marks, second);
    if (inner) {
      const innerLayout = inner.layout(MAX_MARKS, false);
      this.#addInnerMarks(result, [marks, { axis: inner, layout: innerLayout }, series]);
    }
    return result;
  }

  #addSeries(result: Grouped, { axis: first, layout }: Shown, second: Axis): Shown {
    const room = Math.floor(MAX_MARKS / Math.max(result.marks.length, 1));
    const most = this.#plans.series?.grouping.most;
    // Blanks are one more than the buckets.
    const limit = second.buckets && most ? most + 1 : Math.max(room, MIN_SERIES);
    const seriesLayout = second.layout(limit, false);
    const breakdown = this.#breakdownFor(first, layout, second, seriesLayout);
    const series = foldedGroups(seriesLayout);
    result.marks = foldedGroups(layout).map((mark, index) => ({
      ...result.marks[index]!,
      bySeries: series.map((it) => breakdown.valuesAt(mark, it)),
    }));
    result.series = this.#groupsOf(second, seriesLayout);
    result.reduced ||= seriesLayout.reduced;
    if (second.buckets) result.seriesBy = second.buckets.division;
    return { axis: second, layout: seriesLayout };
  }

  #addInnerMarks(result: Grouped, levels: Levels): void {
    if (!this.#nesting?.suits(levels))
      this.#nesting = new Nesting(levels, this.#measures, this.#rows, this.#scope);
    const innerMarks = this.#nesting.innerMarks(levels);
    if (!innerMarks) return;
    const [, { axis, layout }] = levels;
    innerMarks.forEach(
      (inner, index) => (result.marks[index] = { ...result.marks[index]!, inner }),
    );
    result.innerBy = axis.buckets?.division ?? {};
    result.reduced ||= layout.reduced;
  }

  #groupsOf(axis: Axis, layout: Layout): Mark[] {
    const groups = axis.markList.marksFor(layout.entries);
    if (layout.other) groups.push(this.#otherOf(axis, layout));
    else this.#remainders.delete(axis);
    return groups;
  }

  #otherOf(axis: Axis, layout: Layout): Group {
    let remainder = this.#remainders.get(axis);
    if (!remainder) {
      remainder = new Remainder(new Fold(axis, layout), this.#measures, this.#rows(), this.#scope);
      this.#remainders.set(axis, remainder);
    }
    remainder.fold.follow(layout, this.#rows, remainder);
    return { key: null, other: true, values: remainder.values() };
  }

  #breakdownFor(first: Axis, marks: Layout, second: Axis, series: Layout): Breakdown {
    if (!this.#breakdown) {
      const folds = [new Fold(first, marks), new Fold(second, series)] as const;
      this.#breakdown = new Breakdown(...folds, this.#measures, this.#rows(), this.#scope);
    }
    this.#breakdown.marks.follow(marks, this.#rows, this.#breakdown);
    this.#breakdown.series.follow(series, this.#rows, this.#breakdown);
    return this.#breakdown;
  }
}
