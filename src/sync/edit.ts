import type { Cells, RowId } from '../model/row.ts';
import type { Entity } from '../model/stream.ts';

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

interface EditBase {
  /** The mutation id. */
  id: string;
  stream: string;
}

export type Edit =
  | (EditBase & { call: string; args: object; preview: EntityPreview[] })
  | (EditBase & { rows: RowEdit; byHand: boolean });

export interface EditAnswer {
  /** The edit's place in its stream; absent if it changed nothing there. */
  seq?: number | null;
  /** The ids of the rows that it added. */
  ids?: RowId[];
}

export function requestFor(edit: Edit): [name: string, args: object] {
  if ('call' in edit) return [edit.call, { ...edit.args, mutation: edit.id }];
  const { add, patch, remove } = edit.rows;
  const rows = [
    ...patch.map(([id, cells]) => ({ ...cells, id })),
    ...add.map(([, cells]) => cells),
  ];
  return [
    'edit_records',
    { dataset: edit.stream, rows, remove, by_hand: edit.byHand, mutation: edit.id },
  ];
}

/** Points an edit at the real ids of rows that were drafts when it was made. */
export function withRealIds(rows: RowEdit, realId: (id: RowId) => RowId): RowEdit {
  return {
    add: rows.add.map(([id, cells]) => [realId(id), cells]),
    patch: rows.patch.map(([id, cells]) => [realId(id), cells]),
    remove: rows.remove.map(realId),
  };
}
