import type { Mark } from '../../model/result.ts';
import { NONE } from '../store/interner.ts';
import type { Layout } from './axis.ts';
import type { MeasuredGroups } from './measured-groups.ts';

/** The marks of a layout, kept between results so that a small write remakes only those it touched. */
export class MarkList {
  readonly #measured: MeasuredGroups;
  #entries: Layout['entries'] | undefined;
  #marks: Mark[] = [];
  /** The group of each mark. */
  #groups: number[] = [];
  #touched: number[] = [];

  constructor(measured: MeasuredGroups) {
    this.#measured = measured;
  }

  touch(groups: Uint32Array): void {
    if (this.#touched.length + groups.length > this.#marks.length) this.#entries = undefined;
    else for (const group of groups) this.#touched.push(group);
  }

  /** The list is the caller's own, but later results share the marks: never write to one. */
  marksFor(entries: Layout['entries']): Mark[] {
    if (entries === this.#entries) {
      for (const group of this.#touched) {
        const place = this.#groups.indexOf(group);
        if (place >= 0) this.#marks[place] = this.#markOf(entries[place]!);
      }
    } else {
      this.#entries = entries;
      this.#marks = entries.map((entry) => this.#markOf(entry));
      this.#groups = entries.map(({ group }) => group);
    }
    this.#touched = [];
    return this.#marks.slice();
  }

  #markOf({ key, group }: Layout['entries'][number]): Mark {
    const values = this.#measured.values(group);
    return group === NONE ? { key, values, empty: true } : { key, values };
  }
}
