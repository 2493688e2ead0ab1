// How much of a pivot fits in its box.
import type { Cell } from '../../model/row.ts';
import { textWidth } from '../chart/text.ts';
import type { ViewProps } from '../contract.ts';
import { formatShort, valueFormatter } from '../labels/format-value.ts';
import type { Box } from '../parts/Measured.tsx';
import { PAGER_HEIGHT } from '../parts/Pager.tsx';
import type { PivotTable } from './table.ts';

/** In em, like the widths. Rows stretch between these to fill the height. */
const ROW_HEIGHT = { least: { app: 1.75, wall: 1.4 }, most: 2.8 };
const PADDING = 0.9;
const WIDEST = { row: 14, column: 9 };
/** A wall shrinks its text this far before it shows the columns in turns. */
const SMALLEST_TEXT = 0.7;
/** As long as a short number gets. */
const LONGEST_SHORT = 88_800_000;

type Show = (cell: Cell) => string;

interface ColumnFit {
  /** The width of the rows' names, and then that of each column. */
  first: number;
  widths: number[];
  /** Of the text. */
  scale: number;
  /** In how many goes a wall shows the columns. */
  turns: number;
  show: Show;
  exact: Show;
}

/** A heat map shortens its numbers sooner than lose a column from sight. */
export function fitColumns(
  table: PivotTable,
  box: Box,
  mode: ViewProps['mode'],
  mayShorten: boolean,
  timeZone: string,
): ColumnFit {
  const { rows, columns, total, levels, display } = table;
  const width = box.width / box.em;
  const all = total ? [...rows, total] : rows;
  const names = all.map(({ label, parent }) => textWidth(label) + (parent ? 1 : 0));
  const first = Math.min(
    Math.max(textWidth(levels.join(' › ')), ...names) + PADDING,
    WIDEST.row,
    0.4 * width,
  );
  const sum = (widths: number[]): number => widths.reduce((a, b) => a + b, first);

  const exact = valueFormatter(
    display,
    all.flatMap(({ cells }) => cells),
    timeZone,
  );
  const short: Show = (cell) =>
    typeof cell === 'number' ? formatShort(cell, display) : exact(cell);
  const longest = (cell: Cell): Cell =>
    Math.abs(Number(cell)) >= 1000 ? Math.sign(Number(cell)) * LONGEST_SHORT : cell;
  const widthsWith = (show: Show): number[] =>
    columns.map(({ tick }, index) => {
      // A number in full is longest at one end or the other.
      const cells = all
        .flatMap((row) => row.cells[index] ?? [])
        .toSorted((a, b) => Number(a) - Number(b));
      const texts = [cells[0] ?? null, cells.at(-1) ?? null].map(
        (cell) => 1.06 * textWidth(show(cell)),
      );
      return Math.max(Math.min(0.92 * textWidth(tick), WIDEST.column), ...texts) + PADDING;
    });
  const inFull = widthsWith(exact);
  const isShort = mayShorten && sum(inFull) > width;
  const widths = isShort ? widthsWith((cell) => short(longest(cell))) : inFull;

  const scale = mode === 'wall' ? Math.max(Math.min(width / sum(widths), 1), SMALLEST_TEXT) : 1;
  const turns =
    mode === 'wall' ? Math.ceil((sum(widths) - first) / (width / scale - first) - 0.01) : 1;
  return { first, widths, scale, turns, show: isShort ? short : exact, exact };
}

/** Pages are of about the same length. `rowHeight` is in pixels. */
export function fitRows(
  { rows, total }: PivotTable,
  box: Box,
  mode: ViewProps['mode'],
  hasNote: boolean,
): Record<'pages' | 'perPage' | 'rowHeight', number> {
  const [height, least] = [box.height / box.em, ROW_HEIGHT.least[mode]];
  const fixed = total ? 2 : 1;
  const needsPager = hasNote || (rows.length + fixed) * least > height;
  const room = height - (needsPager ? PAGER_HEIGHT : 0);
  const perPage = Math.ceil(
    rows.length / Math.ceil(rows.length / Math.max(Math.floor(room / least) - fixed, 1)),
  );
  const rowHeight = Math.floor(Math.min(room / (perPage + fixed), ROW_HEIGHT.most) * box.em);
  return { pages: Math.ceil(rows.length / perPage), perPage, rowHeight };
}
