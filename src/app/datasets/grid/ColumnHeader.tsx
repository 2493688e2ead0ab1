import type { SortDirection } from '@tanstack/react-table';
import {
  ArrowDown,
  ArrowUp,
  Calendar,
  ChevronDown,
  Clock,
  Hash,
  KeyRound,
  Link2,
  SquareCheck,
  SquareFunction,
  TriangleAlert,
  Type,
  X,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { isStored, type Column, type ColumnId } from '../../../model/column.ts';
import { Menu, MenuItem } from '../../../ui/Menu.tsx';

import styles from './ColumnHeader.module.css';
import type { GridHeader } from './use-grid-table.ts';

const ICONS = {
  text: Type,
  number: Hash,
  boolean: SquareCheck,
  date: Calendar,
  datetime: Clock,
  key: KeyRound,
  computed: SquareFunction,
};
const ARIA_SORT = { asc: 'ascending', desc: 'descending' } as const;

interface ColumnHeaderProps {
  header: GridHeader;
  column: Column;
  place: number;
  left: number;
  width: number;
  sorted: SortDirection | false;
  isKey: boolean;
  isSelected: boolean;
  /** What is wrong with its formula or lookup. */
  problem: string | undefined;
  isMenuOpen: boolean;
  onMenuChange: (open: ColumnId | undefined) => void;
  menuItems: ((column: Column) => ReactNode) | undefined;
}

/** Its controls are no tab stops: the grid is one, and Alt+Down opens the active column's menu. */
export const ColumnHeader = memo(function ColumnHeader(props: ColumnHeaderProps): ReactNode {
  const { header, column, left, width, sorted, problem } = props;
  const role = props.isKey ? 'key' : column.type;
  const Icon = column.lookup ? Link2 : ICONS[isStored(column) ? role : 'computed'];
  const SortIcon = sorted === 'asc' ? ArrowUp : ArrowDown;
  const resize = header.getResizeHandler();

  return (
    <div
      role="columnheader"
      aria-label={problem ? `${column.name}: ${problem}` : column.name}
      aria-colindex={props.place + 2}
      aria-sort={sorted ? ARIA_SORT[sorted] : undefined}
      className={styles.header}
      data-selected={props.isSelected || undefined}
      style={{ left, width }}
    >
      <button
        type="button"
        tabIndex={-1}
        className={styles.name}
        title={problem ?? column.name}
        onClick={header.column.getToggleSortingHandler()}
      >
        {problem ? <TriangleAlert aria-hidden className={styles.problem} /> : <Icon aria-hidden />}
        <span className="truncate">{column.name}</span>
        {sorted && <SortIcon aria-hidden className={styles.sort} />}
      </button>
      <Menu
        open={props.isMenuOpen}
        onOpenChange={(open) => props.onMenuChange(open ? column.id : undefined)}
        trigger={
          <button
            type="button"
            tabIndex={-1}
            aria-label={`${column.name} menu`}
            className={styles.menu}
          >
            <ChevronDown aria-hidden />
          </button>
        }
      >
        <MenuItem icon={ArrowUp} onSelect={() => header.column.toggleSorting(false)}>
          Sort ascending
        </MenuItem>
        <MenuItem icon={ArrowDown} onSelect={() => header.column.toggleSorting(true)}>
          Sort descending
        </MenuItem>
        {sorted && (
          <MenuItem icon={X} onSelect={() => header.column.clearSorting()}>
            Stop sorting
          </MenuItem>
        )}
        {props.menuItems?.(column)}
      </Menu>
      <div
        aria-hidden
        data-resizer
        className={styles.resizer}
        onMouseDown={resize}
        onTouchStart={resize}
        onDoubleClick={() => header.column.resetSize()}
      />
    </div>
  );
});
