import { withRoom } from '../arrays.ts';
import type { SortKey } from '../order/sort-key.ts';
import { SortedList } from '../order/sorted-list.ts';
import type { GroupTable } from './group-table.ts';
import type { Gauge } from './measures.ts';

/** Groups in the order of a measure, so that the best few of 100,000 are found without a scan. */
export class Ranking {
  readonly #table: GroupTable;
  readonly #gauge: Gauge;
  readonly #list: SortedList;
  /** What each listed group measured when it was listed. */
  #scores = new Float64Array(0);
  #listed = new Uint8Array(0);
  /** Groups that left the list when their rows changed, until it is next read. */
  readonly #touched = new Set<number>();

  constructor(table: GroupTable, gauge: Gauge, descending: boolean, tieBreak: SortKey) {
    this.#table = table;
    this.#gauge = gauge;
    const dictionary = gauge.vector?.dictionary;
    const byScore: SortKey = { read: (group) => this.#scores[group]!, dictionary, descending };
    this.#list = new SortedList([byScore, tieBreak]);
    this.#enlist(table.groups.indexes());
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
    const { groups } = this.#table;
    this.#enlist(Uint32Array.from(this.#touched).filter((group) => groups.uses(group) > 0));
    this.#touched.clear();
    return this.#list.slice(0, count);
  }

  #enlist(groups: Uint32Array): void {
    this.#scores = withRoom(this.#scores, this.#table.groups.end);
    this.#listed = withRoom(this.#listed, this.#table.groups.end);
    for (const group of groups) {
      this.#scores[group] = this.#gauge.read(group);
      this.#listed[group] = 1;
    }
    this.#list.add(groups);
  }
}
