import { keepAlike } from '../alike.ts';
import type { Slots } from '../arrays.ts';
import type { Vector } from '../store/vector.ts';
import { INDEX_LIMIT } from './aggregates.ts';
import type { Axis, Layout } from './axis.ts';

/** Stands for all the groups of an axis that are not shown. */
export const OTHER = INDEX_LIMIT - 1;

/** Measures rows by their folded groups. */
export interface Folded {
  add(slots: Slots): void;
  remove(slots: Slots): void;
}

/** Undefined stands for every group, including those still to come. */
type Shown = Set<number> | undefined;

function shownIn({ entries, partial }: Layout): Shown {
  return partial ? new Set(entries.map(({ group }) => group)) : undefined;
}

/** The groups of a layout's entries, and then that of the rest. */
export function foldedGroups({ entries, other }: Layout): number[] {
  const groups = entries.map(({ group }) => group);
  return other ? [...groups, OTHER] : groups;
}

function isSame(a: Shown, b: Shown): boolean {
  if (!a || !b) return a === b;
  return a.size === b.size && [...a].every((group) => b.has(group));
}

/** Folds the groups of an axis that are not shown into one. */
export class Fold {
  readonly #axis: Axis;
  #shown: Shown;

  constructor(axis: Axis, layout: Layout) {
    this.#axis = axis;
    this.#shown = shownIn(layout);
  }

  get vector(): Vector {
    return this.#axis.vector;
  }

  groupOf(slot: number): number {
    const group = this.#axis.measured.groupOf(slot);
    return !this.#shown || this.#shown.has(group) ? group : OTHER;
  }

  folds(layout: Layout): boolean {
    return isSame(this.#shown, shownIn(layout));
  }

  /** Moves the rows of any group that entered or left the layout. Finding them takes a scan. */
  follow(layout: Layout, rows: () => Slots, folded: Folded): void {
    if (this.folds(layout)) return;
    const [before, after] = [this.#shown, shownIn(layout)];

    const { measured } = this.#axis;
    const crossed = new Uint8Array(measured.groups.end);
    for (const group of measured.groups.indexes()) {
      crossed[group] = Number((before?.has(group) ?? true) !== (after?.has(group) ?? true));
    }
    const moving = keepAlike(rows(), this.vector, (slot) => crossed[measured.groupOf(slot)] === 1);
    folded.remove(moving);
    this.#shown = after;
    folded.add(moving);
  }
}
