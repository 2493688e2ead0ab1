import type { FunctionName } from '../model/api.ts';
import { FIRST_DRAFT_ROW_ID, type Cells, type RowId } from '../model/row.ts';
import type { Entity } from '../model/stream.ts';
import { deliverTyping } from './deliver-typing.ts';
import type { Transport } from './transport.ts';

/** How an edit looks on a workspace or board until it is confirmed. */
export type EntityPreview =
  | { view: string; put: Entity }
  /** An object in `patch` is itself a patch, in which null takes a key away. */
  | { view: string; id: string; patch: object }
  | { view: string; id: string; remove: true };

/** How an edit looks on a dataset until it is confirmed. Rows in `add` have draft ids. */
export interface RowEdit {
  add: [RowId, Cells][];
  patch: [RowId, Cells][];
  remove: RowId[];
}

/** A call of a SQL function, with how it looks until its stream confirms it. */
export interface CallEdit {
  call: FunctionName;
  args: object;
  preview: EntityPreview[];
  /** For `replace_text`: where the typing left the caret. */
  caret?: number;
}

/** This is what waits in a browser, so later releases must go on reading it. */
export type Edit = {
  /** The mutation id. */
  id: string;
  stream: string;
} & (CallEdit | { rows: RowEdit; byHand: boolean });

export interface EditAnswer {
  /** The edit's place in its stream; absent if it changed nothing there. */
  seq?: number | null;
  /** The ids of the rows that it added. */
  ids?: RowId[];
}

export async function deliverEdit(transport: Transport, edit: Edit): Promise<EditAnswer> {
  const mutation = edit.id;
  if ('call' in edit) {
    // The arguments were checked against the function when the edit was made.
    const args = { ...edit.args, mutation } as never;
    if (edit.call === 'replace_text') return deliverTyping(transport, args, edit.caret);
    const answer = await transport.call(edit.call, args);
    return (answer ?? {}) as EditAnswer;
  }
  const { add, patch, remove } = edit.rows;
  const rows = [
    ...patch.map(([id, cells]) => ({ ...cells, id })),
    ...add.map(([, cells]) => cells),
  ];
  const args = { dataset: edit.stream, rows, remove, by_hand: edit.byHand, mutation };
  return transport.call('edit_records', args);
}

let lastDraftId = 0;

/** Taken from the clock, so that drafts kept from before a reload never clash with new ones. */
export function newDraftRowId(): RowId {
  lastDraftId = Math.max(lastDraftId + 1, FIRST_DRAFT_ROW_ID + Date.now() * 1000);
  return lastDraftId;
}

/** Points an edit at the real ids of rows that were drafts when it was made. */
export function withRealIds(rows: RowEdit, realId: (id: RowId) => RowId): RowEdit {
  return {
    add: rows.add.map(([id, cells]) => [realId(id), cells]),
    patch: rows.patch.map(([id, cells]) => [realId(id), cells]),
    remove: rows.remove.map(realId),
  };
}
