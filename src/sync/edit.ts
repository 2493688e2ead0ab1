import type { FunctionName } from '../model/api.ts';
import { FIRST_DRAFT_ROW_ID, type Cells, type Row, type RowId } from '../model/row.ts';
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
  /** The tab that it was made in. */
  tab?: string;
} & (CallEdit | { rows: RowEdit; byHand: boolean });

export interface EditAnswer {
  /** The edit's place in its stream; absent if it changed nothing there. */
  seq?: number | null;
  /** The ids of the rows that it added. One that was left out keeps its draft id. */
  ids?: RowId[];
  /** How many rows it changed and removed. */
  changed?: number;
  removed?: number;
}

/** What was not saved of an edit, and why, in words that are fit to show to its author. */
export interface Unsaved {
  message: string;
  edit: Edit;
}

/** What became of an edit. It has both if some of it was saved. */
export interface Outcome {
  answer?: EditAnswer;
  unsaved?: Unsaved;
}

let lastDraftId = 0;

/** Taken from the clock, so that drafts kept from before a reload never clash with new ones. */
export function newDraftRowId(): RowId {
  lastDraftId = Math.max(lastDraftId + 1, FIRST_DRAFT_ROW_ID + Date.now() * 1000);
  return lastDraftId;
}

/** Points an edit at the real ids of rows that were drafts. With none, it is the same object. */
export function withRealIds(edit: Edit, realId: (id: RowId) => RowId): Edit {
  if (!('rows' in edit)) return edit;
  const { add, patch, remove } = edit.rows;
  const ids = [...add, ...patch].map(([id]) => id).concat(remove);
  if (ids.every((id) => realId(id) === id)) return edit;
  const renumber = ([id, cells]: Row): Row => [realId(id), cells];
  const rows = { add: add.map(renumber), patch: patch.map(renumber), remove: remove.map(realId) };
  return { ...edit, rows };
}
