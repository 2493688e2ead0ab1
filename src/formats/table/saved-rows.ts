import { textOf } from '../grid.ts';
import type { Fate, SavedRow } from '../types.ts';
import { labelOf, rowsLabelled } from './choices.ts';
import { holdsCodes } from './identifiers.ts';
import { range } from './row-notices.ts';
import type { Sheet } from './sheet.ts';

function fateOf({ header, scan, chosen, sections }: Sheet, index: number): Fate {
  if (chosen.get(index)) return 'data';
  const { bodyStart, row = bodyStart, top = row } = header;
  if (index < top || (sections?.isColumn && sections.headings.has(index))) return 'title';
  if (index < bodyStart) return index <= row ? 'header' : 'subheader';
  if (scan.rest && index >= scan.rest.index) return 'other-table';
  if (scan.totals.rows.includes(index)) return 'total';
  if (scan.notes.includes(index)) return 'note';
  if (scan.repeatedHeaders.includes(index)) return 'repeated-header';
  return chosen.has(index) ? 'left-out' : 'data';
}

export function savedRowsOf(sheet: Sheet, start = 0, end = Infinity): SavedRow[] {
  const { grid, frame, parsed } = sheet;
  const holdsIds = frame.profiles.map((it, at) => holdsCodes(frame.headings[at] ?? '', it));
  return range(start, Math.max(start, Math.min(end, grid.count()))).map((index) => {
    const { position: _, ...place } = frame.placeOf(index, 0);
    // Next time the row comes without this time's corrections.
    const row = parsed.grid.row(index) ?? [];
    const label = labelOf(row);
    const ids = row.map(textOf).filter((text, at) => holdsIds[at] && /^\d+$/.test(text));
    return {
      ...place,
      cells: Array.from(grid.row(index) ?? [], textOf),
      fate: fateOf(sheet, index),
      ...(rowsLabelled(parsed.grid, label).length === 1 && { label, ids }),
    };
  });
}
