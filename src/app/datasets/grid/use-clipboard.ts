import { useEffect, useEffectEvent } from 'react';
import { parseRange, writeRange } from '../../../formats/clipboard.ts';
import { formatCount } from '../../../model/format.ts';
import type { Row } from '../../../model/row.ts';
import { newDraftRowId } from '../../../sync/edit.ts';
import { copyText } from '../../../ui/copy-text.ts';
import { showToast } from '../../../ui/toast.ts';
import { attempt, clearCells, mayEdit, selectedRows } from './editing.ts';
import { cellAbsenceOf, heightOf, pinAt } from './selection.ts';
import { checkEditSize, pasteRange, pasteStep } from './steps.ts';
import type { Grid } from './use-grid.ts';
import { peekRows } from './use-sheet.ts';

const MAX_COPIED_CELLS = 1_000_000;

function textOf(rows: Row[], { sheet, range, context }: Grid): string {
  const columns = sheet.columns.slice(range.left, range.right + 1);
  const cells = rows.map(([, row]) => columns.map(({ id }) => row[id]));
  // Empty text would leave the clipboard as it was.
  return writeRange(cells, columns, context) || '\n';
}

function copy(grid: Grid, clipboard: DataTransfer, onCopied?: () => void): void {
  const { sheet, range } = grid;
  const atHand = peekRows(sheet, range);
  if (atHand && !cellAbsenceOf(grid.selection.anchor, grid.layout)) {
    clipboard.setData('text/plain', textOf(atHand, grid));
    onCopied?.();
    return;
  }
  // The event is over before the worker can answer, so these rows take another way.
  attempt('Nothing was copied', async () => {
    if (heightOf(range) * (range.right - range.left + 1) > MAX_COPIED_CELLS) {
      throw new Error(
        `At most ${formatCount(MAX_COPIED_CELLS, 'cell')} can be copied. Export them instead.`,
      );
    }
    const rows = await selectedRows(grid);
    if (!(await copyText(textOf(rows, grid)))) {
      throw new Error('The browser did not allow it. Copy fewer rows, or export them.');
    }
    showToast(`Copied ${formatCount(rows.length, 'row')}`);
    onCopied?.();
  });
}

function paste(grid: Grid, text: string): void {
  if (text === '' || !mayEdit(grid)) return;
  attempt('Nothing was pasted', async () => {
    const { sheet, context, layout } = grid;
    const block = parseRange(text);
    const range = pasteRange(block, grid.range);
    checkEditSize(heightOf(range));
    const rows = await selectedRows(grid, range);
    const { columns } = sheet;
    const step = pasteStep({ block, range, rows, columns, context, newRowId: newDraftRowId });
    grid.history.apply(step);

    const added = step.filter(({ before }) => !before);
    const lastId = added.at(-1)?.id ?? rows.at(-1)?.[0];
    const corner = pinAt({ row: range.bottom, column: range.right }, layout);
    const start = pinAt({ row: range.top, column: range.left }, layout);
    grid.hold(start);
    grid.setPins(start, { ...corner, row: range.bottom, rowId: lastId });
    if (added.length > 0) showToast(`Added ${formatCount(added.length, 'row')}`);
  });
}

/** Clipboard events, unlike the clipboard API, also work on plain HTTP. */
export function useClipboard(grid: Grid): void {
  const handle = useEffectEvent((event: ClipboardEvent) => {
    const focused = document.activeElement;
    const clipboard = event.clipboardData;
    if (!clipboard || focused?.role !== 'grid' || !grid.scroller?.contains(focused)) return;

    event.preventDefault();

    if (event.type === 'paste') paste(grid, clipboard.getData('text/plain'));
    else copy(grid, clipboard, event.type === 'cut' ? () => clearCells(grid) : undefined);
  });

  useEffect(() => {
    const listening = new AbortController();
    // With no text selected, a browser may aim these at the body rather than at what has the focus.
    for (const type of ['copy', 'cut', 'paste'] as const) {
      window.addEventListener(type, (event) => handle(event), {
        capture: true,
        signal: listening.signal,
      });
    }
    return () => listening.abort();
  }, []);
}
