import { parseCell, type CellContext } from '../../../formats/cells.ts';
import { isStored, type Column } from '../../../model/column.ts';
import { formatCount, formatNumber } from '../../../model/format.ts';
import type { Cells, Row, RowId } from '../../../model/row.ts';
import type { RowEdit } from '../../../sync/edit.ts';
import { heightOf, type Range } from './selection.ts';

/** An edit waits in the page, and stays there for Undo. */
const MAX_EDITED_ROWS = 50_000;

/** What happens to one row. With no `before` it is added, and with no `after` deleted. */
export interface RowStep {
  id: RowId;
  before?: Cells;
  after?: Cells;
}

/** One thing that a person did, which is undone as a whole. */
export type Step = RowStep[];

export function editOf(step: Step): RowEdit {
  const edit: RowEdit = { add: [], patch: [], remove: [] };
  for (const { id, before, after } of step) {
    if (!after) edit.remove.push(id);
    else edit[before ? 'patch' : 'add'].push([id, after]);
  }
  return edit;
}

export function checkEditSize(rowCount: number): void {
  if (rowCount <= MAX_EDITED_ROWS) return;
  throw new Error(
    `One edit can change at most ${formatCount(MAX_EDITED_ROWS, 'row')}, and this has ${formatNumber(rowCount)}. Update the dataset from a file instead.`,
  );
}

/** Leaves out the cells that would not change, and the row if none would. */
export function patchStep([id, cells]: Row, patch: Cells): Step {
  const changed = Object.keys(patch).filter((key) => (cells[key] ?? null) !== patch[key]);
  const pick = (from: Cells): Cells =>
    Object.fromEntries(changed.map((key) => [key, from[key] ?? null]));
  return changed.length > 0 ? [{ id, before: pick(cells), after: pick(patch) }] : [];
}

export function clearStep(rows: Row[], columns: Column[]): Step {
  const blanks = Object.fromEntries(columns.filter(isStored).map(({ id }) => [id, null]));
  return rows.flatMap((row) => patchStep(row, blanks));
}

export function storedCells(cells: Cells, columns: Column[]): Cells {
  const held = columns.filter((column) => isStored(column) && cells[column.id] != null);
  return Object.fromEntries(held.map(({ id }) => [id, cells[id]]));
}

export function deleteStep(rows: Row[], columns: Column[]): Step {
  return rows.map(([id, cells]) => ({ id, before: storedCells(cells, columns) }));
}

/** Where a block lands: repeated over a selection that it tiles exactly, or else at its corner. */
export function pasteRange(block: string[][], selected: Range): Range {
  const [height, width] = [block.length, block[0]?.length ?? 1];
  const { top, left, right } = selected;
  const tiles = heightOf(selected) % height === 0 && (right - left + 1) % width === 0;
  return tiles ? selected : { top, left, bottom: top + height - 1, right: left + width - 1 };
}

interface Paste {
  block: string[][];
  range: Range;
  /** The rows from the range's top on. Where they run out, rows are added. */
  rows: Row[];
  columns: Column[];
  context: CellContext;
  newRowId: () => RowId;
}

/** Passes over computed columns. Throws, naming the cause, unless every other cell fits. */
export function pasteStep({ block, range, rows, columns, context, newRowId }: Paste): Step {
  const targets = columns.slice(range.left, range.right + 1);
  const width = range.right - range.left + 1;
  if (targets.length < width) {
    throw new Error(
      `The copied range has ${formatCount(width, 'column')}, and there is room for ${targets.length} from here.`,
    );
  }
  if (!targets.some(isStored))
    throw new Error('A computed column is filled by its formula or lookup.');

  function cellsAt(line: number): Cells {
    const texts = block[line % block.length] ?? [];
    const cells: Cells = {};
    for (const [index, column] of targets.entries()) {
      if (!isStored(column)) continue;
      const parsed = parseCell(texts[index % texts.length] ?? '', column, context);
      if (parsed.ok) cells[column.id] = parsed.cell;
      else
        throw new Error(
          `Row ${formatNumber(range.top + line + 1)}, ${column.name}: ${parsed.reason}`,
        );
    }
    return cells;
  }

  const lines = Array.from({ length: heightOf(range) }, (_, line) => cellsAt(line));
  return lines.flatMap((cells, line) => {
    const row = rows[line];
    return row ? patchStep(row, cells) : [{ id: newRowId(), after: storedCells(cells, targets) }];
  });
}
