import type { Column } from '../../../model/column.ts';
import type { Cell, RowId } from '../../../model/row.ts';
import { outbox } from '../../live/edits.ts';
import { isStored, type Step } from './steps.ts';

/** An edit shows within a frame or two; this leaves room for a busy worker. */
const REMEMBER_MS = 3000;

/** What this person has just written, so that only other people's changes flash. */
export class OwnWrites {
  readonly #steps = new Set<Step>();

  note(step: Step): void {
    this.#steps.add(step);
    setTimeout(() => this.#steps.delete(step), REMEMBER_MS);
  }

  explains(rowId: RowId, column: Column, value: Cell | undefined): boolean {
    const edits = outbox();
    return [...this.#steps].some((step) => {
      const cells = step.find(({ id }) => edits.realId(id) === edits.realId(rowId))?.after;
      return cells !== undefined && (!isStored(column) || cells[column.id] === (value ?? null));
    });
  }
}
