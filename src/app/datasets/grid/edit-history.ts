import pLimit from 'p-limit';
import { fitsType, retypeCell } from '../../../formats/cells.ts';
import { isStored, type Column } from '../../../model/column.ts';
import type { Cell, Cells, Row, RowId } from '../../../model/row.ts';
import { patchStep, storedCells, type RowStep, type Step } from './steps.ts';

const STEPS_KEPT = 100;

export interface HistoryHost {
  /** Resolves with whether any of the step was saved. */
  send: (step: Step) => Promise<boolean>;
  readRows: (ids: RowId[]) => Promise<(Cells | undefined)[]>;
  realId: (id: RowId) => RowId;
  newRowId: () => RowId;
  timeZone: () => string;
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
  /** The columns under which a step's reversal was refused. Until they change, others go first. */
  readonly #refusedUnder = new WeakMap<Step, Column[]>();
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
    step = from.findLast((it) => this.#refusedUnder.get(it) !== columns) ?? from.at(-1),
  ): Promise<Reversal | undefined> {
    if (!step || !from.includes(step)) return undefined;
    const place = from.indexOf(step);
    this.#drop(step, from);
    const current = await this.#host.readRows(step.map(({ id }) => this.#presentId(id)));
    const reversed = step.flatMap((row, index) => this.#reverseRow(row, current[index], columns));
    const putBack = (): void => {
      this.#refusedUnder.set(step, columns);
      from.splice(place, 0, step);
      this.#announce();
    };
    if (reversed.length > 0) this.#send(reversed, to, putBack);
    return { step: reversed, isPartial: sizeOf(reversed) < sizeOf(step) };
  }

  #reverseRow(row: RowStep, current: Cells | undefined, columns: Column[]): Step {
    // A value with no place in its column's new type is sent as it is, and so is handed back.
    const before = row.before && this.#retyped(row.before, columns, (misfit) => misfit);
    const after = row.after && this.#retyped(row.after, columns, () => null);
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

  /** Cells in the types that their columns have now. */
  #retyped(cells: Cells, columns: Column[], orElse: (misfit: Cell) => Cell): Cells {
    const retyped = { ...cells };
    for (const { id, type } of columns) {
      const cell = cells[id];
      if (cell == null || fitsType(cell, type)) continue;
      retyped[id] = retypeCell(cell, type, { timeZone: this.#host.timeZone() }) ?? orElse(cell);
    }
    return retyped;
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

  #drop(step: Step, stack: Step[]): void {
    const index = stack.indexOf(step);
    if (index >= 0) stack.splice(index, 1);
    this.#announce();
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
