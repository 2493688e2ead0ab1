import clsx from 'clsx';
import type { CSSProperties, ReactNode } from 'react';
import type { Status } from '../../model/standing.ts';
import { textWidth } from '../chart/text.ts';
import type { ChosenMark, ViewProps } from '../contract.ts';
import { Choice } from '../parts/Choice.tsx';
import { Flash } from '../parts/Flash.tsx';
import type { Box } from '../parts/Measured.tsx';
import { PAGER_HEIGHT } from '../parts/Pager.tsx';
import { StatusIcon } from '../parts/StatusBadge.tsx';
import styles from './Sheet.module.css';

/** In em, like the widths. */
const ROW_HEIGHT = 2.2;
/** Rows close up this far if that puts them all on one page. */
export const LEAST_ROW_HEIGHT = 1.7;
const CELL_PADDING = 1.3;
/** Extra space between a right-aligned column and the left-aligned one after it. */
const GUTTER = 1;
const ICON_WIDTH = 2.2;
const WIDEST_TEXT = 18;

const STATUS_LABELS: Record<Status, string> = {
  good: 'Good',
  warning: 'Warning',
  bad: 'Bad',
  neutral: 'Neutral',
};

export interface SheetColumn {
  label: string;
  numeric: boolean;
}

export interface SheetRow {
  id: string | number;
  cells: { text: string; status?: Status }[];
  /** Colours the whole row. The cell that is the cause has the icon. */
  status?: Status;
  mark?: ChosenMark;
  chosen?: boolean;
}

interface SheetProps extends Pick<ViewProps, 'mode' | 'onChoose'> {
  columns: SheetColumn[];
  rows: SheetRow[];
  totals?: string[];
  box: Box;
  /** Whether the pager has a note, for which it takes room even with one page. */
  hasNote: boolean;
  /** The pager. */
  children: ReactNode;
}

/** How many rows a page holds, below the header and above any totals. */
export function rowsThatFit(
  { height, em }: Box,
  total: number,
  hasTotals: boolean,
  hasNote: boolean,
): number {
  const fixed = hasTotals ? 2 : 1;
  const unpaged = height / em - (hasNote ? PAGER_HEIGHT : 0);
  return (total + fixed) * LEAST_ROW_HEIGHT <= unpaged
    ? Math.max(total, unpaged / ROW_HEIGHT - fixed)
    : (height / em - PAGER_HEIGHT) / ROW_HEIGHT - fixed;
}

/** Rounded up, so that columns hold still while their values change. */
function columnWidths({ columns, rows, totals }: SheetProps): number[] {
  return columns.map(({ label, numeric }, index) => {
    const cells = rows.map(
      ({ cells }) =>
        textWidth(cells[index]?.text.slice(0, 60) ?? '') + (cells[index]?.status ? ICON_WIDTH : 0),
    );
    const widest = Math.max(
      textWidth(label) * 0.95,
      textWidth(totals?.[index] ?? '') * 1.05,
      ...cells,
    );
    const gutter = columns[index - 1]?.numeric && !numeric ? GUTTER : 0;
    return Math.ceil(Math.min(widest, WIDEST_TEXT) + CELL_PADDING + gutter);
  });
}

export function Sheet(props: SheetProps): ReactNode {
  const { columns, rows, totals, box, hasNote, mode, onChoose, children } = props;
  const room = box.height - (hasNote ? PAGER_HEIGHT * box.em : 0);
  const rowHeight = Math.min(ROW_HEIGHT * box.em, room / (rows.length + (totals ? 2 : 1)));
  const widths = columnWidths(props);
  const needed = widths.reduce((sum, width) => sum + width, 0);
  const scrolls = mode === 'app' && needed * box.em > box.width;
  // Nobody can scroll a wall, so there the text shrinks a little before it is cut short.
  const scale = mode === 'wall' ? Math.max(Math.min(box.width / box.em / needed, 1), 0.75) : 1;
  const align = (index: number): string | undefined =>
    columns[index]?.numeric ? styles.end : undefined;

  return (
    <div
      className={styles.sheet}
      style={{ fontSize: box.em, '--fit': box.width / box.em / needed } as CSSProperties}
    >
      <div
        className={clsx(scrolls && styles.scroller)}
        {...(scrolls && { tabIndex: 0, role: 'group', 'aria-label': 'Table, scrolls sideways' })}
      >
        <table
          className={styles.table}
          style={{
            minWidth: scrolls ? `${needed}em` : undefined,
            fontSize: `${scale}em`,
            lineHeight: `${rowHeight - 1}px`,
          }}
        >
          <thead>
            <tr>
              {columns.map(({ label }, index) => (
                <th
                  key={index}
                  scope="col"
                  className={align(index)}
                  style={{ width: `${(100 * (widths[index] ?? 0)) / needed}%` }}
                >
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ id, cells, mark, chosen = false, status: ofRow }) => (
              <tr key={id} data-status={ofRow}>
                {cells.map(({ text, status }, index) => (
                  <td key={index} className={align(index)} data-status={status}>
                    {status && <StatusIcon verdict={{ status, label: STATUS_LABELS[status] }} />}
                    {mark && index === 0 ? (
                      <Choice
                        mark={mark}
                        chosen={chosen}
                        onChoose={onChoose}
                        className={styles.group}
                      >
                        {text}
                      </Choice>
                    ) : (
                      <Flash>{text}</Flash>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
          {totals && (
            <tfoot>
              <tr>
                {totals.map((text, index) => (
                  <td key={index} className={align(index)}>
                    <Flash>{text}</Flash>
                  </td>
                ))}
              </tr>
            </tfoot>
          )}
        </table>
      </div>
      {children}
    </div>
  );
}
