import { useState } from 'react';
import {
  pinAt,
  rangeOf,
  settleSelection,
  trackPin,
  type Layout,
  type Pin,
  type Range,
  type Selection,
  type Spot,
} from './selection.ts';
import { useLayout, type Sheet } from './use-sheet.ts';

/** Text being typed into a cell. */
export interface Draft {
  pin: Pin;
  text: string;
  /** The text that the editor opened with. Absent if typing replaced it. */
  original?: string;
  error?: string;
}

export interface Cursor {
  layout: Layout;
  selection: Selection;
  range: Range;
  draft: Draft | undefined;
  setDraft: (draft: Draft | undefined) => void;
  setPins: (anchor: Pin, focus?: Pin) => void;
  select: (anchor: Spot, focus?: Spot) => void;
}

const CORNER: Pin = { row: 0, column: 0 };

/** The selection and the open editor, each kept with its row whatever happens around it. */
export function useCursor(sheet: Sheet): Cursor {
  const [selection, setSelection] = useState<Selection>({
    anchor: CORNER,
    focus: CORNER,
    rowCount: 0,
  });
  const [draft, setDraft] = useState<Draft>();
  const layout = useLayout(sheet, [
    selection.anchor.rowId,
    selection.focus.rowId,
    draft?.pin.rowId,
  ]);

  // Setting state while rendering renders again before anything is painted.
  const settled = settleSelection(selection, layout);
  if (settled !== selection) setSelection(settled);
  const pin = draft && trackPin(draft.pin, layout);
  if (pin && pin !== draft.pin) setDraft({ ...draft, pin });

  const setPins = (anchor: Pin, focus = anchor): void =>
    setSelection({ anchor, focus, rowCount: layout.rowCount });

  return {
    layout,
    selection,
    range: rangeOf(selection),
    draft,
    setDraft,
    setPins,
    select: (anchor, focus = anchor) => setPins(pinAt(anchor, layout), pinAt(focus, layout)),
  };
}
