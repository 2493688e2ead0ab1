import { dequal } from 'dequal';
import type { CSSProperties, KeyboardEvent, ReactNode } from 'react';
import type { Cell } from '../../model/row.ts';
import { textWidth } from '../chart/text.ts';
import type { ChosenMark, ViewProps } from '../contract.ts';
import { formatShort, valueFormatter } from '../labels/format-value.ts';
import { Choice } from '../parts/Choice.tsx';
import { Measured, type Box } from '../parts/Measured.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { Pager, PAGER_HEIGHT } from '../parts/Pager.tsx';
import { usePaging } from '../parts/use-paging.ts';
import { summaryOf } from '../results/groups.ts';
import type { PivotConfig } from './spec.ts';
import { cellMark, pivotTable, type Heading, type PivotRow, type PivotTable } from './table.ts';
import styles from './View.module.css';

/** In em, like the widths. Rows stretch between these to fill the height. */
const ROW_HEIGHT = { least: { app: 1.75, wall: 1.4 }, most: 2.8 };
const PADDING = 0.9;
const WIDEST = { row: 14, column: 9 };
/** A wall shrinks its text this far before it shows the columns in turns. */
const SMALLEST_TEXT = 0.7;
const STEPS: Partial<Record<string, [rows: number, columns: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function View(props: ViewProps<PivotConfig>): ReactNode {
  const result = summaryOf(props.results);
  if (!result) return null;
  if (result.rowCount === 0) return <NoRows {...props} />;
  const table = pivotTable(props, result);
  return <Measured>{(box) => <Pivot {...props} table={table} box={box} />}</Measured>;
}

/** The cells are not tab stops, which would be hundreds: the arrow keys reach them. */
function moveFocus(event: KeyboardEvent<HTMLTableElement>): void {
  const [down, right] = STEPS[event.key] ?? [];
  const from = (event.target as Element).closest<HTMLTableCellElement>('td, th');
  if (down === undefined || !from) return;
  event.preventDefault();
  const { rowIndex } = from.parentElement as HTMLTableRowElement;
  for (let step = 1; ; step++) {
    const cell =
      event.currentTarget.rows[rowIndex + step * down]?.cells[from.cellIndex + step * right!];
    const button = cell?.querySelector('button');
    if (!cell || button) return button?.focus();
  }
}

/** How strongly to tint a value, from 0 to 1, and below 0 for a negative one. */
function heatScale({ rows, columns }: PivotTable): (value: number) => number {
  const values = rows
    .filter(({ role }) => role === 'group')
    .flatMap(({ cells }) => cells.filter((_, index) => columns[index]!.role === 'group'))
    .filter((cell) => typeof cell === 'number');
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (low < 0) return (value) => value / Math.max(-low, high);
  return (value) => 0.08 + 0.92 * (high === low ? 0.5 : (value - low) / (high - low));
}

function Pivot({
  config,
  calendar,
  mode,
  selected,
  onChoose,
  table,
  box,
}: ViewProps<PivotConfig> & { table: PivotTable; box: Box }): ReactNode {
  const { rows, columns, total, display } = table;
  const [width, height] = [box.width / box.em, box.height / box.em];
  const all = total ? [...rows, total] : rows;
  const corner = table.levels.join(' › ');
  const names = all.map(({ label, parent }) => textWidth(label) + (parent ? 1 : 0));
  const first = Math.min(Math.max(textWidth(corner), ...names) + PADDING, WIDEST.row, 0.4 * width);
  const widthsWith = (show: (cell: Cell) => string): number[] =>
    columns.map(({ tick }, index) => {
      // A number in full is longest at one end or the other, and a short one when it has three digits.
      const cells = all
        .flatMap((row) => row.cells[index] ?? [])
        .toSorted((a, b) => Number(a) - Number(b));
      const ends = [cells[0] ?? null, cells.at(-1) ?? null];
      const samples = ends.map((it) =>
        show !== exact && Math.abs(Number(it)) >= 1000 ? Math.sign(Number(it)) * 88_800_000 : it,
      );
      const texts = samples.map((cell) => 1.06 * textWidth(show(cell)));
      return Math.max(Math.min(0.92 * textWidth(tick), WIDEST.column), ...texts) + PADDING;
    });
  const sum = (widths: number[]): number => widths.reduce((a, b) => a + b, first);

  const exact = valueFormatter(
    display,
    all.flatMap(({ cells }) => cells),
    calendar.timeZone,
  );
  const short = (cell: Cell): string =>
    typeof cell === 'number' ? formatShort(cell, display) : exact(cell);
  const show = config.heat && sum(widthsWith(exact)) > width ? short : exact;
  const widths = widthsWith(show);
  const scale = mode === 'wall' ? Math.max(Math.min(width / sum(widths), 1), SMALLEST_TEXT) : 1;
  const turns =
    mode === 'wall' ? Math.ceil((sum(widths) - first) / (width / scale - first) - 0.01) : 1;

  const note = table.notes.join(' · ');
  const least = ROW_HEIGHT.least[mode];
  const fixedRows = total ? 2 : 1;
  const allFit = !note && turns === 1 && (rows.length + fixedRows) * least <= height;
  const room = height - (allFit ? 0 : PAGER_HEIGHT);
  const pages = Math.ceil(rows.length / Math.max(Math.floor(room / least) - fixedRows, 1));
  const perPage = Math.ceil(rows.length / pages);
  const { offset: step, turn } = usePaging(pages * turns, 1, mode);
  const offset = Math.floor(step / turns) * perPage;
  const perTurn = Math.ceil(columns.length / turns);
  const shown = [...columns.keys()].slice((step % turns) * perTurn).slice(0, perTurn);
  const needed = sum(shown.map((index) => widths[index]!));
  const scrolls = mode === 'app' && needed > width;
  const heatOf = config.heat ? heatScale(table) : undefined;

  const choice = (mark: ChosenMark | undefined, text: string, tabIndex?: number): ReactNode => (
    <Choice
      {...{ mark, onChoose, tabIndex }}
      chosen={mark !== undefined && dequal(mark.filter, selected)}
      className="truncate"
    >
      {text}
    </Choice>
  );
  function cellOf(row: PivotRow, column: Heading, value: Cell, key: number): ReactNode {
    const isPlain = row.role === 'group' && column.role === 'group';
    const heat = isPlain && typeof value === 'number' ? heatOf?.(value) : undefined;
    const mark = cellMark(row, column);
    return (
      <td
        key={key}
        data-role={column.role}
        data-heat={heat === undefined ? undefined : Math.sign(heat)}
        style={heat ? ({ '--heat': Math.abs(heat) } as CSSProperties) : undefined}
        title={value === null ? undefined : `${mark?.label ?? row.label}: ${exact(value)}`}
      >
        {value !== null && choice(mark, show(value), -1)}
      </td>
    );
  }
  const rowOf = (row: PivotRow, place: number): ReactNode => (
    <tr key={place} data-role={row.role} data-inner={row.parent !== undefined || undefined}>
      <th scope="row" title={row.label}>
        {/* A page that begins within a group says which. */}
        {choice(row.mark, place === 0 && row.parent ? `${row.parent} › ${row.label}` : row.label)}
      </th>
      {shown.map((index) => cellOf(row, columns[index]!, row.cells[index] ?? null, index))}
    </tr>
  );

  return (
    <div className={styles.pivot}>
      <div
        className={scrolls ? styles.scroller : undefined}
        {...(scrolls && {
          tabIndex: 0,
          role: 'group',
          'aria-label': 'Pivot, scrolls sideways',
        })}
      >
        <table
          onKeyDown={moveFocus}
          data-heat={config.heat || undefined}
          style={{
            minWidth: mode === 'app' ? `${needed}em` : undefined,
            fontSize: `${scale}em`,
            lineHeight: `${Math.floor(Math.min(room / (perPage + fixedRows), ROW_HEIGHT.most) * box.em) - 1}px`,
          }}
        >
          <thead>
            <tr>
              <th scope="col" style={{ width: `${(100 * first) / needed}%` }}>
                {choice(undefined, corner)}
              </th>
              {shown.map((index) => (
                <th
                  key={index}
                  scope="col"
                  title={columns[index]!.label}
                  style={{ width: `${(100 * widths[index]!) / needed}%` }}
                >
                  {choice(columns[index]!.mark, columns[index]!.tick, index === 0 ? 0 : -1)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>{rows.slice(offset, offset + perPage).map(rowOf)}</tbody>
          {total && <tfoot>{rowOf(total, 0)}</tfoot>}
        </table>
      </div>
      <Pager
        {...{ offset, turn, mode }}
        limit={perPage}
        total={rows.length}
        note={[
          turns > 1 && `Columns ${shown[0]! + 1}–${shown.at(-1)! + 1} of ${columns.length}`,
          note,
        ]
          .filter(Boolean)
          .join(' · ')}
      />
    </div>
  );
}
