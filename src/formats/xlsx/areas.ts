import {
  GridBuilder,
  isFilled,
  type Area,
  type DeclaredTable,
  type Grid,
  type RawRow,
} from '../grid.ts';

/** From 0, for a reference such as `AB12`. */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) {
    column = column * 26 + (reference.charCodeAt(at) & 31);
  }
  return column - 1;
}

/** For a reference such as `A2:C9`. */
export function areaOf(reference = ''): Area {
  const [from = '', to = from] = reference.replaceAll('$', '').split(':');
  const lineOf = (cell: string): number => Number(cell.replace(/\D/g, ''));
  return { top: lineOf(from), bottom: lineOf(to), left: columnOf(from), right: columnOf(to) };
}

function rewritten(grid: Grid, rewrite: (row: RawRow, line: number) => RawRow): Grid {
  const builder = new GridBuilder();
  for (let index = 0, row; (row = grid.row(index)); index++) {
    const cells = rewrite([...row], grid.line(index));
    if (cells.some(isFilled)) builder.add(cells, grid.line(index));
  }
  return builder.finish();
}

/** Gives a label that is merged down a column to every row that it spans. */
export function withMergedLabels(grid: Grid, merges: Area[]): Grid {
  const tall = merges.filter(({ top, bottom }) => bottom > top).sort((a, b) => b.top - a.top);
  if (tall.length === 0) return grid;
  let open: (Area & { label: RawRow[number] })[] = [];
  return rewritten(grid, (row, line) => {
    open = open.filter(({ bottom }) => bottom >= line);
    for (const { left, label } of open) row[left] ??= label;
    while ((tall.at(-1)?.top ?? Infinity) <= line) {
      const area = tall.pop()!;
      const label = row[area.left];
      // An amount that spans three rows is still one amount. A number that leads them is an id.
      const isLabel = typeof label !== 'number' || row.findIndex(isFilled) === area.left;
      if (area.top === line && isLabel) open.push({ ...area, label });
    }
    return row;
  });
}

export function cutTo(grid: Grid, { top, bottom, left, right }: Area): Grid {
  return rewritten(grid, (row, line) =>
    line < top || line > bottom ? [] : row.slice(0, right + 1).fill(null, 0, left),
  );
}

export interface SheetTable extends Area {
  name: string;
  hasTotals: boolean;
}

/** Undefined if no header is where the workbook says. Rows may have been added without telling it. */
export function declaredIn(grid: Grid, table: SheetTable): DeclaredTable | undefined {
  const { top, bottom, left, right, hasTotals } = table;
  let index = 0;
  while (grid.row(index) && grid.line(index) <= bottom) index++;
  const filled = (at: number): number =>
    (grid.row(at) ?? []).slice(left, right + 1).filter(isFilled).length;
  const header = grid.lines.indexOf(top);
  if (header < 0 || filled(header) === 0) return undefined;
  const goesOn = filled(index) > (right - left + 1) / 2;
  return { top, bottom, hasTotals, isClosed: hasTotals || !goesOn };
}
