import { withRoom } from '../arrays.ts';
import type { SortKey } from '../order/sort-key.ts';
import { SortedList } from '../order/sorted-list.ts';
import type { MeasuredGroups } from './measured-groups.ts';
import type { Gauge } from './measures.ts';

/** Groups in the order of a measure, so that the best few of 100,000 are found without a scan. */
export class Ranking {
  readonly #measured: MeasuredGroups;
  readonly #gauge: Gauge;
  readonly #list: SortedList;
  /** What each listed group measured when it was listed. */
  #scores = new Float64Array(0);
  #listed = new Uint8Array(0);
  /** Groups that left the list when their rows changed, until it is next read. */
  readonly #touched = new Set<number>();

  constructor(measured: MeasuredGroups, gauge: Gauge, descending: boolean, tieBreak: SortKey) {
    this.#measured = measured;
    this.#gauge = gauge;
    const dictionary = gauge.vector?.dictionary;
    const byScore: SortKey = { read: (group) => this.#scores[group]!, dictionary, descending };
    this.#list = new SortedList([byScore, tieBreak]);
    this.#enlist(measured.groups.indexes());
  }

  touch(groups: Uint32Array): void {
    for (const group of groups) {
      this.#touched.add(group);
      if (!this.#listed[group]) continue;
      this.#list.delete(group);
      this.#listed[group] = 0;
    }
  }

  best(count: number): number[] {
    const { groups } = this.#measured;
    this.#enlist(Uint32Array.from(this.#touched).filter((group) => groups.uses(group) > 0));
    this.#touched.clear();
    return this.#list.slice(0, count);
  }

  #enlist(groups: Uint32Array): void {
    this.#scores = withRoom(this.#scores, this.#measured.groups.end);
    this.#listed = withRoom(this.#listed, this.#measured.groups.end);
    for (const group of groups) {
      this.#scores[group] = this.#gauge.read(group);
      this.#listed[group] = 1;
    }
    this.#list.add(groups);
  }
}
