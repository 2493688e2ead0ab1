import pLimit from 'p-limit';
import type { Column } from '../../../model/column.ts';
import type { Cells, Row, RowId } from '../../../model/row.ts';
import { isStored, patchStep, storedCells, type RowStep, type Step } from './steps.ts';

const STEPS_KEPT = 100;

export interface HistoryHost {
  /** Resolves with whether the step was saved. */
  send: (step: Step) => Promise<boolean>;
  readRows: (ids: RowId[]) => Promise<(Cells | undefined)[]>;
  realId: (id: RowId) => RowId;
  newRowId: () => RowId;
  onChange: (state: HistoryState) => void;
}

export interface HistoryState {
  canUndo: boolean;
  canRedo: boolean;
}

export interface Reversal {
  step: Step;
  /** Whether some of it was left alone, because it has been changed since. */
  isPartial: boolean;
}

/** One person's edits to one dataset. Undoing never overwrites what someone else did later. */
export class EditHistory {
  readonly #host: HistoryHost;
  readonly #done: Step[] = [];
  readonly #undone: Step[] = [];
  /** A deleted row comes back under a new id, which earlier steps must follow. */
  readonly #successors = new Map<RowId, RowId>();
  /** Each reversal must read the rows as the one before it left them. */
  readonly #inTurn = pLimit(1);

  constructor(host: HistoryHost) {
    this.#host = host;
  }

  apply(step: Step, onRefused?: () => void): void {
    if (step.length === 0) return;
    this.#undone.length = 0;
    this.#send(step, this.#done, onRefused);
  }

  /** Takes back the last step, or the given one. Nothing if there is none to take back. */
  undo(columns: Column[], step?: Step): Promise<Reversal | undefined> {
    return this.#inTurn(() => this.#reverse(this.#done, this.#undone, columns, step));
  }

  redo(columns: Column[]): Promise<Reversal | undefined> {
    return this.#inTurn(() => this.#reverse(this.#undone, this.#done, columns));
  }

  /** A row as it stands now, under whichever id it has come to have. */
  async readRow(id: RowId): Promise<Row | undefined> {
    const presentId = this.#presentId(id);
    const [cells] = await this.#host.readRows([presentId]);
    return cells && [presentId, cells];
  }

  async #reverse(
    from: Step[],
    to: Step[],
    columns: Column[],
    step = from.at(-1),
  ): Promise<Reversal | undefined> {
    if (!step || !this.#drop(step, from)) return undefined;
    const current = await this.#host.readRows(step.map(({ id }) => this.#presentId(id)));
    const reversed = step.flatMap((row, index) => this.#reverseRow(row, current[index], columns));
    if (reversed.length > 0) this.#send(reversed, to);
    return { step: reversed, isPartial: sizeOf(reversed) < sizeOf(step) };
  }

  #reverseRow(row: RowStep, current: Cells | undefined, columns: Column[]): Step {
    const { before, after } = row;
    const id = this.#presentId(row.id);
    if (!after) {
      const successor = this.#host.newRowId();
      this.#successors.set(id, successor);
      return [{ id: successor, after: storedCells(before ?? {}, columns) }];
    }
    if (!current) return [];

    const stored = columns.filter(isStored).map((column) => column.id);
    const untouched = stored.filter((key) => (current[key] ?? null) === (after[key] ?? null));
    if (!before) return untouched.length === stored.length ? [{ id, before: current }] : [];
    const patch = untouched
      .filter((key) => key in before)
      .map((key) => [key, before[key]] as const);
    return patchStep([id, current], Object.fromEntries(patch));
  }

  #presentId(id: RowId): RowId {
    const real = this.#host.realId(id);
    const successor = this.#successors.get(real) ?? this.#successors.get(id);
    return successor === undefined ? real : this.#presentId(successor);
  }

  #send(step: Step, stack: Step[], onRefused?: () => void): void {
    stack.push(step);
    if (stack.length > STEPS_KEPT) stack.shift();
    this.#announce();
    void this.#host.send(step).then((isSaved) => {
      if (isSaved) return;
      this.#drop(step, stack);
      onRefused?.();
    });
  }

  #drop(step: Step, stack: Step[]): boolean {
    const index = stack.indexOf(step);
    if (index >= 0) stack.splice(index, 1);
    this.#announce();
    return index >= 0;
  }

  #announce(): void {
    this.#host.onChange({ canUndo: this.#done.length > 0, canRedo: this.#undone.length > 0 });
  }
}

/** Counts patched cells, and added or deleted rows. */
function sizeOf(step: Step): number {
  return step.reduce(
    (sum, { before, after }) => sum + (before && after ? Object.keys(after).length : 1),
    0,
  );
}
