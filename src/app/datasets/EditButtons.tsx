import {
  BetweenVerticalStart,
  Plus,
  Redo2,
  SquareFunction,
  Trash2,
  Type,
  Undo2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import type { OpenPanel } from './panel.ts';
import { addRow, deleteRows, redo, undo } from './grid/editing.ts';
import { heightOf } from './grid/selection.ts';
import type { Grid } from './grid/use-grid.ts';
import styles from './Toolbar.module.css';

export function EditButtons({ grid, open }: { grid: Grid; open: OpenPanel }): ReactNode {
  const { sheet, range } = grid;
  const thenFocus = (command: (grid: Grid) => void) => (): void => {
    command(grid);
    grid.focus();
  };

  return (
    <>
      <IconButton
        icon={Undo2}
        label="Undo"
        shortcut="Ctrl+Z"
        disabled={!grid.canUndo}
        onClick={thenFocus(undo)}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        shortcut="Ctrl+Y"
        disabled={!grid.canRedo}
        onClick={thenFocus(redo)}
      />
      <IconButton
        icon={Trash2}
        label={`Delete ${formatCount(heightOf(range), 'row')}`}
        shortcut="Ctrl+Delete"
        disabled={sheet.rowCount === 0}
        onClick={thenFocus(deleteRows)}
      />
      <span className={styles.divider} />
      <Button
        variant="ghost"
        icon={Plus}
        disabled={sheet.columns.length === 0}
        onClick={() => addRow(grid)}
      >
        <span className={styles.label}>Add row</span>
      </Button>
      <Menu
        trigger={
          <Button variant="ghost" icon={BetweenVerticalStart}>
            <span className={styles.label}>Add column</span>
          </Button>
        }
      >
        <MenuItem icon={Type} onSelect={() => open({ kind: 'column' })}>
          Column of values…
        </MenuItem>
        <MenuItem icon={SquareFunction} onSelect={() => open({ kind: 'formula' })}>
          Computed column…
        </MenuItem>
      </Menu>
    </>
  );
}
