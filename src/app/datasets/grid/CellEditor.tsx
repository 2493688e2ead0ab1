import { CircleAlert } from 'lucide-react';
import { useId, type KeyboardEvent, type ReactNode } from 'react';
import styles from './CellEditor.module.css';
import { addRow, commitDraft, lossOf } from './editing.ts';
import { chordOf } from './keys.ts';
import { spotAfterKey, spotAfterTab, type Spot } from './selection.ts';
import type { Draft } from './use-cursor.ts';
import type { Grid } from './use-grid.ts';
import { HEADER_HEIGHT, ROW_HEIGHT } from './use-row-scroll.ts';

const ERROR_WIDTH = 280;

function focusAtEnd(input: HTMLTextAreaElement | null): void {
  input?.focus({ preventScroll: true });
  input?.setSelectionRange(input.value.length, input.value.length);
}

/** Where a key that ends the edit leads; nothing for a key that belongs to the text. */
function spotAfterEdit(
  chord: string,
  { pin, original }: Draft,
  { layout }: Grid,
): Spot | undefined {
  if (chord === 'Enter') return { ...pin, row: pin.row + 1 };
  if (chord === 'Shift+Enter') return { ...pin, row: pin.row - 1 };
  if (chord === 'Tab') return spotAfterTab(pin, 1, layout);
  if (chord === 'Shift+Tab') return spotAfterTab(pin, -1, layout);
  // As in a spreadsheet, arrows leave a cell that was typed over, and move in one that was opened.
  if (original !== undefined || !chord.startsWith('Arrow')) return undefined;
  return spotAfterKey(pin, chord, { toEdge: false, pageRows: 0 });
}

/** It lies over the rows rather than in one, so that no change to them can unmount it. */
export function CellEditor({ grid, draft }: { grid: Grid; draft: Draft }): ReactNode {
  const { pin, text } = draft;
  const errorId = useId();
  const column = grid.sheet.columns.find(({ id }) => id === pin.columnId);
  const error = lossOf(draft, grid) ?? draft.error;
  const { left, width } = grid.columnScroll.boxOf(
    Math.min(pin.column, grid.sheet.columns.length - 1),
  );
  const top = HEADER_HEIGHT + pin.row * ROW_HEIGHT - grid.viewport.shift;
  const isLow = pin.row - grid.viewport.first > grid.viewport.count * 0.6;

  const { scrollLeft = 0, clientWidth = 0 } = grid.scroller ?? {};
  const roomToTheRight = scrollLeft + clientWidth - left;

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.nativeEvent.isComposing) return;
    const chord = chordOf(event);
    const next = spotAfterEdit(chord, draft, grid);
    const input = event.currentTarget;
    if (chord === 'Escape') {
      grid.setDraft(undefined);
      grid.focus();
    } else if (chord === 'Alt+Enter') {
      input.setRangeText('\n', input.selectionStart, input.selectionEnd, 'end');
      grid.setDraft({ ...draft, text: input.value });
    } else if (chord === 'Ctrl+Enter') {
      addRow(grid);
    } else if (!next) {
      return;
    } else if (commitDraft(grid)) {
      grid.focus();
      grid.moveTo(next);
    }
    event.preventDefault();
  }

  return (
    <div
      className={styles.editor}
      style={{ top, left, minWidth: width }}
      data-low={isLow || undefined}
    >
      <textarea
        ref={focusAtEnd}
        rows={1}
        aria-label={`${column?.name ?? 'Deleted column'}, row ${pin.row + 1}`}
        aria-invalid={error !== undefined}
        aria-describedby={error && errorId}
        data-type={column?.type}
        enterKeyHint="done"
        autoCapitalize="off"
        spellCheck={false}
        value={text}
        onChange={({ target }) => grid.setDraft({ ...draft, text: target.value, error: undefined })}
        onKeyDown={onKeyDown}
        onBlur={({ relatedTarget }) => {
          // Whatever hands the focus to the grid has dealt with the draft; another window can wait.
          if (relatedTarget?.role !== 'grid' && document.hasFocus()) commitDraft(grid);
        }}
      />
      {error && (
        <p
          id={errorId}
          role="alert"
          className={styles.error}
          style={{ width: ERROR_WIDTH, left: Math.min(roomToTheRight - ERROR_WIDTH, 0) }}
        >
          <CircleAlert aria-hidden />
          {error}
        </p>
      )}
    </div>
  );
}
