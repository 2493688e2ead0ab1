import type { KeyboardEvent } from 'react';
import { addRow, clearCells, deleteRows, isOnRow, redo, startEditing, undo } from './editing.ts';
import { absenceOf, hasLostColumn, spotAfterKey } from './selection.ts';
import type { Grid } from './use-grid.ts';

type Command = (grid: Grid) => void;

const COMMANDS: Record<string, Command> = {
  Enter: (grid) => startEditing(grid),
  F2: (grid) => startEditing(grid),
  Delete: clearCells,
  Backspace: clearCells,
  Escape: (grid) => grid.setPins(grid.selection.anchor),
  'Shift+ ': (grid) => selectRows(grid, grid.selection.anchor.row, grid.selection.focus.row),
  'Ctrl+ ': selectColumns,
  'Ctrl+a': (grid) => selectRows(grid, 0, Infinity),
  'Ctrl+z': undo,
  'Ctrl+y': redo,
  'Ctrl+Shift+z': redo,
  'Ctrl+Enter': addRow,
  'Ctrl+Delete': deleteRows,
  'Ctrl+Backspace': deleteRows,
};

export function selectRows(grid: Grid, from: number, to: number): void {
  grid.select({ row: from, column: 0 }, { row: to, column: Infinity });
}

function selectColumns({ select, selection: { anchor, focus } }: Grid): void {
  select({ row: 0, column: anchor.column }, { row: Infinity, column: focus.column });
}

/** Command on a Mac counts as Ctrl. */
export function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const held = [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift'];
  return [...held.filter(Boolean), key.length === 1 ? key.toLowerCase() : key].join('+');
}

function navigate(event: KeyboardEvent, grid: Grid): boolean {
  const { key, shiftKey } = event;
  const { anchor, focus } = grid.selection;
  if (key === 'Tab') {
    // Past either end of a row the focus leaves the grid, which would otherwise be a trap.
    const column = anchor.column + (shiftKey ? -1 : 1);
    const isInside = column >= 0 && column < grid.sheet.columns.length && isOnRow(grid);
    if (isInside) grid.moveTo({ row: anchor.row, column });
    return isInside;
  }

  const from = shiftKey ? focus : anchor;
  const toEdge = event.ctrlKey || event.metaKey;
  const spot = spotAfterKey(from, key, { toEdge, pageRows: grid.pageRows() });
  if (!spot || event.altKey) return false;
  if (spot.row === from.row && !isOnRow(grid)) return true;
  // The row or column after one that is gone has moved into its place.
  if (key === 'ArrowDown' && absenceOf(anchor, grid.layout)) spot.row -= 1;
  if (key === 'ArrowRight' && hasLostColumn(anchor, grid.layout)) spot.column -= 1;
  if (key.startsWith('Page')) grid.scrollByRows(spot.row - from.row);
  grid.moveTo(spot, { extend: shiftKey });
  return true;
}

function isCharacter({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  // Windows reports AltGr as Ctrl with Alt.
  return /^.$/u.test(key) && !metaKey && (!ctrlKey || altKey);
}

/** What a key does while no cell is being edited. */
export function handleGridKey(event: KeyboardEvent, grid: Grid): void {
  const command = COMMANDS[chordOf(event)];
  // An accent or an input method goes on composing in the editor that opens for it.
  if (event.key === 'Dead' || event.key === 'Process') return startEditing(grid, '');

  if (command) command(grid);
  else if (isCharacter(event)) startEditing(grid, event.key);
  else if (!navigate(event, grid)) return;
  event.preventDefault();
}
