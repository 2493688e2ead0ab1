import type { Slots } from './arrays.ts';

/** One condition on rows. Those of one name keep the same rows. */
export interface Step {
  name: string;
  select: (slots: Slots) => Slots;
}

/** Lets the queries that are answered together select their rows once. Never write to what it gives. */
export class Scans {
  readonly #allRows: () => Slots;
  readonly #known = new Map<string, Slots>();

  constructor(allRows: () => Slots) {
    this.#allRows = allRows;
  }

  /** The rows that pass every step. Lists that begin alike share the work of that beginning. */
  through(steps: Step[]): Slots {
    const name = steps.map((step) => step.name).join('\n');
    const slots =
      this.#known.get(name) ??
      steps.at(-1)?.select(this.through(steps.slice(0, -1))) ??
      this.#allRows();
    this.#known.set(name, slots);
    return slots;
  }

  /** Call before each reading, since the rows or the clock may have changed. */
  forget(): void {
    this.#known.clear();
  }
}
