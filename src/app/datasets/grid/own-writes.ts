import { isStored, type Column } from '../../../model/column.ts';
import type { Cell, Cells, RowId } from '../../../model/row.ts';
import { client } from '../../state/client.ts';
import type { Step } from './steps.ts';

/** An edit shows within a frame or two; this leaves room for a busy worker. */
const REMEMBER_MS = 5000;

/** What this person has just written, so that only other people's changes flash. */
export class OwnWrites {
  readonly #steps = new Set<Map<RowId, Cells | undefined>>();

  note(step: Step): void {
    const written = new Map(step.map(({ id, after }) => [id, after]));
    this.#steps.add(written);
    setTimeout(() => this.#steps.delete(written), REMEMBER_MS);
  }

  touches(rowId: RowId): boolean {
    return this.#writesTo(rowId).length > 0;
  }

  explains(rowId: RowId, column: Column, value: Cell | undefined): boolean {
    return this.#writesTo(rowId).some(
      (cells) => !isStored(column) || cells[column.id] === (value ?? null),
    );
  }

  #writesTo(rowId: RowId): Cells[] {
    return [...this.#steps]
      .map((written) => written.get(rowId) ?? underDraftId(written, rowId))
      .filter((cells) => cells !== undefined);
  }
}

function underDraftId(written: Map<RowId, Cells | undefined>, rowId: RowId): Cells | undefined {
  for (const [id, cells] of written) if (client.outbox.realId(id) === rowId) return cells;
  return undefined;
}
