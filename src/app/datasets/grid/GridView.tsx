import { useId, useState, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import type { Column, ColumnId } from '../../../model/column.ts';
import { currentLocale } from '../../../model/format.ts';
import type { RowId } from '../../../model/row.ts';
import { CellEditor } from './CellEditor.tsx';
import { ColumnHeader } from './ColumnHeader.tsx';
import styles from './Grid.module.css';
import { GridRow, type Visitor } from './GridRow.tsx';
import { chordOf, handleGridKey } from './keys.ts';
import { boxHeight } from './scaled-scroll.ts';
import { cellAbsenceOf } from './selection.ts';
import { useArrivals } from './use-arrivals.ts';
import { useClipboard } from './use-clipboard.ts';
import { useColumnProblems } from './use-column-problems.ts';
import type { Grid } from './use-grid.ts';
import { usePointer } from './use-pointer.ts';
import { HEADER_HEIGHT, ROW_HEIGHT } from './use-row-scroll.ts';

/** Drawn beyond each edge, since the browser scrolls a frame or two ahead of the page. */
const OVERSCAN_ROWS = 12;
const RESIZE_STEPS: Record<string, number> = {
  'Alt+Shift+ArrowLeft': -16,
  'Alt+Shift+ArrowRight': 16,
};

interface GridViewProps {
  grid: Grid;
  visitors?: Map<RowId, Visitor[]>;
  /** More for each column's menu. */
  menuItems?: (column: Column) => ReactNode;
  /** Shown under the header when there are no rows. */
  empty: ReactNode;
}

export function GridView({ grid, visitors, menuItems, empty }: GridViewProps): ReactNode {
  const { dataset, sheet, table, viewport, range, columnScroll, setScroller } = grid;
  const { anchor } = grid.selection;
  const activeId = useId();
  const [openMenu, setOpenMenu] = useState<ColumnId>();
  const problems = useColumnProblems(dataset.id, sheet.columns);
  const arrivals = useArrivals(sheet, dataset.row_count, grid.ownWrites);
  const pointer = usePointer(grid);
  useClipboard(grid);

  const headers = table.getFlatHeaders();
  const held = table.getRowModel().rows;
  const start = Math.max(viewport.first - OVERSCAN_ROWS, 0);
  const end = Math.min(viewport.first + viewport.count + OVERSCAN_ROWS, sheet.rowCount);
  const indexes = Array.from({ length: Math.max(end - start, 0) }, (_, step) => start + step);
  // What has taken the place of a selected row or column that is gone must not look selected.
  const hasSelection = !cellAbsenceOf(anchor, grid.layout);
  const isActiveDrawn =
    hasSelection &&
    indexes.includes(anchor.row) &&
    columnScroll.items.some(({ index }) => index === anchor.column);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    const chord = chordOf(event);
    const column = headers[anchor.column]?.column;
    const growth = RESIZE_STEPS[chord];
    if (column && chord === 'Alt+ArrowDown') {
      columnScroll.revealColumn(anchor.column);
      setOpenMenu(column.id);
    } else if (column && growth) {
      table.setColumnSizing((sizes) => ({ ...sizes, [column.id]: column.getSize() + growth }));
    } else {
      return handleGridKey(event, grid);
    }
    event.preventDefault();
  }

  const sizes = {
    '--row-height': `${ROW_HEIGHT}px`,
    '--header-height': `${HEADER_HEIGHT}px`,
    '--gutter': `${grid.gutter}px`,
    '--width': `${columnScroll.width}px`,
  } as CSSProperties;

  return (
    <div className={styles.frame} style={sizes}>
      <div ref={setScroller} className={styles.scroller}>
        <div
          role="grid"
          tabIndex={0}
          aria-label={dataset.name}
          aria-rowcount={sheet.rowCount + 1}
          aria-colcount={sheet.columns.length + 1}
          aria-multiselectable
          aria-readonly={grid.readOnlyReason !== undefined}
          aria-busy={sheet.status !== 'current'}
          aria-activedescendant={isActiveDrawn ? activeId : undefined}
          className={styles.grid}
          onKeyDown={onKeyDown}
          // A header's button gets the focus from a click, and back from a menu or dialog.
          onFocus={({ target, currentTarget }) => currentTarget.contains(target) && grid.focus()}
        >
          <div role="row" aria-rowindex={1} className={styles.head}>
            <div role="columnheader" aria-colindex={1} className={styles.number}>
              <span className="visually-hidden">Row</span>
            </div>
            {columnScroll.items.map(({ index, start: left, size }) => {
              const [header, column] = [headers[index], sheet.columns[index]];
              if (!header || !column) return null;
              return (
                <ColumnHeader
                  key={column.id}
                  header={header}
                  column={column}
                  place={index}
                  left={left}
                  width={size}
                  sorted={header.column.getIsSorted()}
                  isKey={dataset.key_columns.includes(column.id)}
                  isSelected={hasSelection && index >= range.left && index <= range.right}
                  problem={problems.get(column.id)}
                  isMenuOpen={openMenu === column.id}
                  onMenuChange={setOpenMenu}
                  menuItems={menuItems}
                />
              );
            })}
          </div>
          <div
            role="rowgroup"
            className={styles.body}
            style={{ height: boxHeight(sheet.rowCount * ROW_HEIGHT) }}
            {...pointer}
          >
            {indexes.map((index) => {
              const row = held[index - sheet.offset];
              const isSelected = hasSelection && index >= range.top && index <= range.bottom;
              return (
                <GridRow
                  key={`${row?.id ?? `awaited ${index}`} ${currentLocale()}`}
                  index={index}
                  top={index * ROW_HEIGHT - viewport.shift}
                  row={row?.original}
                  isNew={row && arrivals.has(row.original[0])}
                  columns={sheet.columns}
                  items={columnScroll.items}
                  timeZone={grid.context.timeZone}
                  ownWrites={grid.ownWrites}
                  activeId={activeId}
                  activeColumn={isSelected && index === anchor.row ? anchor.column : undefined}
                  selectedFrom={isSelected ? range.left : undefined}
                  selectedTo={isSelected ? range.right : undefined}
                  visitors={row && visitors?.get(row.original[0])}
                />
              );
            })}
          </div>
        </div>
        {grid.draft && <CellEditor grid={grid} draft={grid.draft} />}
      </div>
      {sheet.status !== 'loading' && sheet.rowCount === 0 && (
        <div className={styles.empty}>{empty}</div>
      )}
    </div>
  );
}
