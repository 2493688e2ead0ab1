import { dequal } from 'dequal';
import { holds, pathsOf, type Fields } from './fields.ts';

/** A change to one widget or to the board, which is made and taken back as a whole. */
export interface FieldEdit {
  id: string;
  before: Fields;
  after: Fields;
  /** A side effect, such as making way for another widget. It never overrides anyone. */
  incidental?: boolean;
  /** The widget as its maker left it. Undo and redo delete it only while it is still so. */
  content?: Fields;
}

/** Gives the present fields of a widget or of the board. */
export type ReadFields = (id: string) => Fields;

const STEPS_KEPT = 200;
const BURST_MS = 1000;

/**
 * One person's changes to one board. Stepping back yields the changes that would restore what they
 * replaced, leaving out whatever someone else has changed since.
 */
export class History {
  readonly #done: FieldEdit[][] = [];
  readonly #undone: FieldEdit[][] = [];
  #burst: { subject: string; until: number } | undefined;

  get canUndo(): boolean {
    return this.#done.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  /** A burst of changes to the same fields, as in typing, makes one step. */
  record(step: FieldEdit[], now: number): void {
    const subject = step
      .filter((change) => !change.incidental)
      .map(subjectOf)
      .join();
    const last = this.#done.at(-1);
    const isBurst = this.#burst?.subject === subject && now < this.#burst.until;
    const folded = last && isBurst ? fold(last, step) : undefined;
    if (folded) this.#done.pop();
    this.#done.push(folded ?? step);
    if (this.#done.length > STEPS_KEPT) this.#done.shift();

    this.#undone.length = 0;
    const addsOrDeletes = step.some((change) => change.content);
    this.#burst = addsOrDeletes ? undefined : { subject, until: now + BURST_MS };
  }

  /** Empty if the whole step has been overtaken by others; undefined if there is no step. */
  undo(read: ReadFields): FieldEdit[] | undefined {
    return this.#reverse(this.#done, this.#undone, read);
  }

  redo(read: ReadFields): FieldEdit[] | undefined {
    return this.#reverse(this.#undone, this.#done, read);
  }

  #reverse(from: FieldEdit[][], to: FieldEdit[][], read: ReadFields): FieldEdit[] | undefined {
    this.#burst = undefined;
    const possible = from
      .pop()
      ?.map((change) => ({ ...change, before: change.after, after: change.before }))
      .filter((change) => isPossible(change, read(change.id)));
    if (!possible) return undefined;
    if (possible.every((change) => change.incidental)) return [];
    to.push(possible);
    return possible;
  }
}

function isPossible({ before, after, content = {} }: FieldEdit, present: Fields): boolean {
  const isIntact = Object.entries(content).every(([key, value]) => dequal(present[key], value));
  return holds(present, before) && (!after.deleted || isIntact);
}

function subjectOf({ id, after }: FieldEdit): string {
  return `${id}:${pathsOf(after).join()}`;
}

/** Nothing if a colleague's change came in between, which a single step would wipe out. */
function fold(earlier: FieldEdit[], later: FieldEdit[]): FieldEdit[] | undefined {
  const bySubject = new Map(earlier.map((change) => [subjectOf(change), change]));
  for (const change of later) {
    const first = bySubject.get(subjectOf(change));
    if (first && !dequal(first.after, change.before)) return undefined;
    bySubject.set(subjectOf(change), { ...change, before: (first ?? change).before });
  }
  return [...bySubject.values()];
}
