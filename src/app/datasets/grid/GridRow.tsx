import type { VirtualItem } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { dequal } from 'dequal';
import { memo, useState, type CSSProperties, type ReactNode } from 'react';
import { isStored, type Column } from '../../../model/column.ts';
import { formatCell, formatNumber } from '../../../model/format.ts';
import type { Cell, Row, RowId } from '../../../model/row.ts';
import styles from './Grid.module.css';
import type { OwnWrites } from './own-writes.ts';

/** More than any cell shows. The rest would only slow the layout down. */
const SHOWN_CHARACTERS = 300;

/** Someone else whose active cell is in this row. */
export interface Visitor {
  columnId: string;
  name: string;
  colour: string;
  isEditing: boolean;
}

interface GridRowProps {
  index: number;
  top: number;
  /** Absent while it is on its way from the worker. */
  row: Row | undefined;
  isNew?: boolean;
  columns: Column[];
  items: VirtualItem[];
  timeZone: string;
  ownWrites: OwnWrites;
  activeId: string;
  activeColumn?: number;
  selectedFrom?: number;
  selectedTo?: number;
  visitors?: Visitor[];
}

/** Compared by value, since every row comes from the worker anew when one of them changes. */
export const GridRow = memo(function GridRow(props: GridRowProps): ReactNode {
  const { index, top, row, columns, items, selectedFrom = Infinity, selectedTo = -1 } = props;
  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      aria-busy={!row || undefined}
      className={clsx(styles.row, props.isNew && 'flash')}
      style={{ top }}
    >
      <div
        role="rowheader"
        aria-colindex={1}
        className={styles.number}
        data-selected={selectedTo >= 0 || undefined}
      >
        {formatNumber(index + 1)}
      </div>
      <div aria-hidden style={{ width: `calc(${items[0]?.start ?? 0}px - var(--gutter))` }} />
      {items.map(({ index: place, size }) => {
        const column = columns[place];
        return (
          column && (
            <GridCell
              key={column.id}
              id={place === props.activeColumn ? props.activeId : undefined}
              place={place}
              width={size}
              column={column}
              rowId={row?.[0]}
              value={row?.[1][column.id]}
              timeZone={props.timeZone}
              ownWrites={props.ownWrites}
              isSelected={place >= selectedFrom && place <= selectedTo}
              visitor={props.visitors?.find(({ columnId }) => columnId === column.id)}
            />
          )
        );
      })}
    </div>
  );
}, dequal);

interface GridCellProps {
  /** Only the active cell has one. */
  id: string | undefined;
  place: number;
  width: number;
  column: Column;
  rowId: RowId | undefined;
  value: Cell | undefined;
  timeZone: string;
  ownWrites: OwnWrites;
  isSelected: boolean;
  visitor: Visitor | undefined;
}

const GridCell = memo(function GridCell(props: GridCellProps): ReactNode {
  const { id, width, column, rowId, value, visitor } = props;
  const [seen, setSeen] = useState({ value, flashes: 0 });
  if (seen.value !== value) {
    const isOwn = rowId === undefined || props.ownWrites.explains(rowId, column, value);
    setSeen({ value, flashes: isOwn ? 0 : seen.flashes + 1 });
  }

  return (
    <div
      id={id}
      role="gridcell"
      aria-colindex={props.place + 2}
      aria-selected={props.isSelected}
      data-computed={!isStored(column) || undefined}
      className={styles.cell}
      data-type={column.type}
      data-active={id && ''}
      data-covered={seen.flashes > 0 || visitor ? '' : undefined}
      style={{ width }}
    >
      {formatCell(value, column, props.timeZone).slice(0, SHOWN_CHARACTERS)}
      {seen.flashes > 0 && <span key={seen.flashes} className={clsx(styles.cover, 'flash')} />}
      {visitor && (
        <span
          className={clsx(styles.cover, styles.visitor)}
          data-visitor={visitor.isEditing ? `${visitor.name} is typing…` : visitor.name}
          style={{ '--person': visitor.colour } as CSSProperties}
        />
      )}
    </div>
  );
});
