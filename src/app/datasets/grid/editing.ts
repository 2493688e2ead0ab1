import { editableText, parseCell } from '../../../formats/cells.ts';
import { isStored } from '../../../model/column.ts';
import { formatCount } from '../../../model/format.ts';
import type { Row } from '../../../model/row.ts';
import { newDraftRowId } from '../../../sync/edit.ts';
import { errorMessage } from '../../../ui/error-message.ts';
import { showErrorToast, showToast, showUndoToast } from '../../../ui/toast.ts';
import type { Reversal } from './edit-history.ts';
import {
  absenceOf,
  cellAbsenceOf,
  heightOf,
  pinAt,
  rangeOf,
  type Absence,
  type Pin,
} from './selection.ts';
import { checkEditSize, clearStep, deleteStep, patchStep } from './steps.ts';
import type { Draft } from './use-cursor.ts';
import type { Grid } from './use-grid.ts';
import { fetchRows, isSameRow, peekRows } from './use-sheet.ts';

/** One id, so that a held key raises one toast. */
const HINT = { id: 'grid-hint' };

/** Says why not, if not. */
export function mayEdit({ readOnlyReason }: Grid): boolean {
  if (readOnlyReason) showToast(readOnlyReason, HINT);
  return !readOnlyReason;
}

const ABSENCES: Record<Absence, string> = {
  'column-deleted': 'The selected column no longer exists. Select another.',
  deleted: 'The selected row no longer exists. Select another.',
  filtered: 'The selected row no longer matches this view. Select another.',
};

/** Says why not, if not. */
export function isOnRow({ selection, layout }: Grid): boolean {
  return isPresent(absenceOf(selection.anchor, layout));
}

function isPresent(absence: Absence | undefined): boolean {
  if (absence) showToast(ABSENCES[absence], HINT);
  return !absence;
}

/** The rows of a range at the selection. Throws if they are no longer the ones that were chosen. */
export async function selectedRows(grid: Grid, range = grid.range): Promise<Row[]> {
  const { anchor, focus } = grid.selection;
  const absence = cellAbsenceOf(anchor, grid.layout);
  if (absence) throw new Error(ABSENCES[absence]);
  const rows = await fetchRows(grid.sheet, range);
  // The worker, which finds the rows outside the window, may be ahead of what is drawn.
  const hasMoved = ({ row, rowId }: Pin): boolean =>
    rowId !== undefined && row <= range.bottom && !isSameRow(rows[row - range.top]?.[0], rowId);
  if (hasMoved(anchor) || hasMoved(focus)) throw new Error('The selected rows have just moved.');
  return rows;
}

/** Runs a change that is made whole or not at all, and reports what it throws under `failure`. */
export function attempt(failure: string, work: () => Promise<unknown>): void {
  work().catch((error: unknown) => showErrorToast(failure, { description: errorMessage(error) }));
}

function rangeAt(pin: Pin): Grid['range'] {
  return rangeOf({ anchor: pin, focus: pin });
}

/** Opens the editor on the active cell: with the cell's own text, or with `typed` in its place. */
export function startEditing(grid: Grid, typed?: string): void {
  const pin = grid.selection.anchor;
  const column = grid.sheet.columns[pin.column];
  if (!column || grid.sheet.rowCount === 0 || !mayEdit(grid)) return;
  if (typed === undefined && !isPresent(cellAbsenceOf(pin, grid.layout))) return;
  if (!isStored(column)) {
    const advice = column.lookup
      ? 'comes from another dataset. Change it there'
      : 'is computed. Edit its formula from the column’s menu';
    showToast(`“${column.name}” ${advice}.`, HINT);
    return;
  }
  const [row] = peekRows(grid.sheet, rangeAt(pin)) ?? [];
  const original = row && editableText(row[1][column.id], column, grid.context);
  if (typed !== undefined) grid.setDraft({ pin, text: typed });
  else if (original !== undefined) grid.setDraft({ pin, text: original, original });
  grid.setPins(pin);
}

/** Why a draft has nowhere to go, if it has not. */
export function lossOf({ pin }: Draft, { layout }: Grid): string | undefined {
  const advice = 'Copy your text if you need it, then press Escape.';
  if (!layout.columnIds.includes(pin.columnId ?? '')) return `This column was deleted. ${advice}`;
  return absenceOf(pin, layout) === 'deleted' ? `This row was deleted. ${advice}` : undefined;
}

/** Saves the draft and closes the editor, or else leaves it open with the reason. */
export function commitDraft(grid: Grid): boolean {
  const { draft, sheet } = grid;
  if (!draft) return true;
  // Text that was only looked at must not overwrite a change that came in meanwhile.
  if (draft.text === draft.original) {
    grid.setDraft(undefined);
    return true;
  }
  const column = sheet.columns[draft.pin.column];
  if (!column || lossOf(draft, grid)) return false;
  const parsed = parseCell(draft.text, column, grid.context);
  grid.setDraft(parsed.ok ? undefined : { ...draft, error: parsed.reason });
  if (!parsed.ok) return false;

  grid.hold(draft.pin);
  attempt('Your change was not saved', async () => {
    const row = await rowOf(draft.pin, grid);
    grid.history.apply(patchStep(row, { [column.id]: parsed.cell }), () =>
      returnDraft(draft, grid),
    );
  });
  return true;
}

/** Hands refused text back: in its cell, unless the person has gone on to something else. */
function returnDraft(draft: Draft, grid: Grid): void {
  if (grid.hasFocus()) {
    grid.setPins(draft.pin);
    grid.setDraft({ ...draft, error: 'Not saved. Change it, or press Escape.' });
  } else {
    showErrorToast('This text was not saved', { description: draft.text });
  }
}

async function rowOf(pin: Pin, { sheet, history }: Grid): Promise<Row> {
  const { rowId } = pin;
  const [row] =
    rowId === undefined
      ? await fetchRows(sheet, rangeAt(pin))
      : [sheet.rows.find(([id]) => id === rowId) ?? (await history.readRow(rowId))];
  if (!row) throw new Error('Its row has been deleted.');
  return row;
}

export function clearCells(grid: Grid): void {
  const { sheet, range } = grid;
  if (!mayEdit(grid)) return;
  attempt('Nothing was cleared', async () => {
    checkEditSize(heightOf(range));
    const columns = sheet.columns.slice(range.left, range.right + 1);
    const step = clearStep(await selectedRows(grid), columns);
    grid.hold(grid.selection.anchor);
    grid.history.apply(step);
  });
}

/** Adds a blank row and opens its first cell. */
export function addRow(grid: Grid): void {
  const { columns } = grid.sheet;
  if (!mayEdit(grid) || !commitDraft(grid)) return;
  grid.showAllRows?.();
  const rowId = newDraftRowId();
  grid.history.apply([{ id: rowId, after: {} }]);

  const column = columns.findIndex(isStored);
  if (column < 0) return;
  const pin = { row: grid.dataset.row_count, rowId, column, columnId: columns[column]?.id };
  grid.setPins(pin);
  grid.setDraft({ pin, text: '', original: '' });
}

export function deleteRows(grid: Grid): void {
  const { sheet, range } = grid;
  if (!mayEdit(grid)) return;
  attempt('Nothing was deleted', async () => {
    checkEditSize(heightOf(range));
    const step = deleteStep(await selectedRows(grid), sheet.columns);
    if (step.length === 0) return;
    grid.history.apply(step);
    const first = pinAt({ row: range.top, column: grid.selection.anchor.column }, grid.layout);
    grid.setPins({ ...first, movesOn: true });
    showUndoToast(`Deleted ${formatCount(step.length, 'row')}`, () =>
      attempt('Nothing was undone', () => grid.history.undo(sheet.columns, step)),
    );
  });
}

export function undo(grid: Grid): void {
  attempt('Nothing was undone', async () =>
    show(await grid.history.undo(grid.sheet.columns), grid),
  );
}

export function redo(grid: Grid): void {
  attempt('Nothing was redone', async () =>
    show(await grid.history.redo(grid.sheet.columns), grid),
  );
}

function show(reversal: Reversal | undefined, grid: Grid): void {
  if (reversal?.isPartial) showToast('What has been changed since was left as it is.', HINT);
  const first = reversal?.step.find(({ after }) => after);
  if (!first?.after) return;
  const { after } = first;
  const column = Math.max(
    grid.layout.columnIds.findIndex((id) => id in after),
    0,
  );
  grid.seek({
    ...grid.selection.anchor,
    rowId: first.id,
    column,
    columnId: grid.layout.columnIds[column],
  });
}
