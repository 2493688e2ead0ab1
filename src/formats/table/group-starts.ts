import type { Mark } from './sums.ts';

/** How many of the latest places of each rank are tried. */
const KEPT = 100;
/** A report may give no subtotal to a group of one row, so the next may begin a little later. */
const KEPT_AFTER_A_BREAK = 20;

interface Start {
  mark: Mark;
  /** 0 at a new label, 1 after a heading or a subtotal, 2 after a total of subtotals, and so on. */
  rank: number;
}

/**
 * The places where a group of rows may have begun. Only so many are kept, by rank, so that a label on
 * every row does not crowd out the last subtotal, nor many subtotals the last total.
 */
export class GroupStarts {
  #starts: Start[] = [];
  #thinAt = 2 * KEPT;

  findLast(test: (mark: Mark) => boolean): Mark | undefined {
    return this.#starts.findLast(({ mark }) => test(mark))?.mark;
  }

  addLabel(mark: Mark): void {
    this.#add({ mark, rank: 0 });
  }

  addBreak(mark: Mark): void {
    this.#add({ mark, rank: 1 });
  }

  /** No later group begins inside the one that ends here, though a wider one may begin with it. */
  close(since: Mark, mark: Mark): void {
    const inside = this.#starts.splice(this.#starts.findIndex((it) => it.mark === since) + 1);
    this.#add({ mark, rank: Math.max(0, ...inside.map(({ rank }) => rank)) + 1 });
  }

  #add(start: Start): void {
    if (this.#starts.push(start) < this.#thinAt) return;
    const lastBreak = this.#starts.findLastIndex(({ rank }) => rank > 0);
    const early = new Set(this.#starts.slice(lastBreak + 1, lastBreak + 1 + KEPT_AFTER_A_BREAK));
    const counts: number[] = [];
    this.#starts = this.#starts
      .toReversed()
      .filter((it) => (counts[it.rank] = (counts[it.rank] ?? 0) + 1) <= KEPT || early.has(it))
      .reverse();
    this.#thinAt = this.#starts.length + KEPT;
  }
}
