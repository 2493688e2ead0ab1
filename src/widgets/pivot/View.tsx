import { dequal } from 'dequal';
import type { CSSProperties, KeyboardEvent, ReactNode } from 'react';
import type { Cell } from '../../model/row.ts';
import type { ChosenMark, ViewProps } from '../contract.ts';
import { Choice } from '../parts/Choice.tsx';
import { Measured, type Box } from '../parts/Measured.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { Pager } from '../parts/Pager.tsx';
import { usePaging } from '../parts/use-paging.ts';
import { summaryOf } from '../results/groups.ts';
import { fitColumns, fitRows } from './fit.ts';
import { heatScale } from './heat.ts';
import type { PivotConfig } from './spec.ts';
import { cellMark, pivotTable, type Heading, type PivotRow, type PivotTable } from './table.ts';
import styles from './View.module.css';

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
function moveFocus(event: KeyboardEvent): void {
  const [down, right] = STEPS[event.key] ?? [];
  const from = event.currentTarget.closest<HTMLTableCellElement>('td, th');
  if (down === undefined || !from) return;
  event.preventDefault();
  const { rowIndex } = from.parentElement as HTMLTableRowElement;
  for (let step = 1; ; step++) {
    const cell =
      from.closest('table')!.rows[rowIndex + step * down]?.cells[from.cellIndex + step * right!];
    const button = cell?.querySelector('button');
    if (!cell || button) return button?.focus();
  }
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
  const { rows, columns, total, levels, notes } = table;
  const { first, widths, scale, turns, show, exact } = fitColumns(
    table,
    box,
    mode,
    config.heat,
    calendar.timeZone,
  );
  const { pages, perPage, rowHeight } = fitRows(table, box, mode, turns > 1 || notes.length > 0);
  const { offset: step, turn } = usePaging(pages * turns, 1, mode);
  const offset = Math.floor(step / turns) * perPage;
  const perTurn = Math.ceil(columns.length / turns);
  const shown = [...columns.keys()].slice((step % turns) * perTurn).slice(0, perTurn);
  const needed = shown.reduce((sum, index) => sum + widths[index]!, first);
  const scrolls = mode === 'app' && needed * box.em > box.width;
  const which =
    turns > 1 ? [`Columns ${shown[0]! + 1}–${shown.at(-1)! + 1} of ${columns.length}`] : [];
  const heatOf = config.heat ? heatScale(table) : undefined;

  const choice = (mark: ChosenMark | undefined, text: string, tabIndex?: number): ReactNode => (
    <Choice
      {...{ mark, onChoose, tabIndex }}
      chosen={mark !== undefined && dequal(mark.filter, selected)}
      className="truncate"
      onKeyDown={moveFocus}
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
          data-heat={config.heat || undefined}
          style={{
            minWidth: mode === 'app' ? `${needed}em` : undefined,
            fontSize: `${scale}em`,
            lineHeight: `${rowHeight - 1}px`,
          }}
        >
          <thead>
            <tr>
              <th scope="col" style={{ width: `${(100 * first) / needed}%` }}>
                {choice(undefined, levels.join(' › '))}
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
        note={[...which, ...notes].join(' · ')}
      />
    </div>
  );
}
