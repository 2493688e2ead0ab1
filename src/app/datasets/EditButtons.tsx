import {
  BetweenVerticalStart,
  Link2,
  Plus,
  Redo2,
  SquareFunction,
  Trash2,
  Type,
  Undo2,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { formatCount } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { useStable } from '../../ui/use-stable.ts';
import type { OpenPanel } from './panel.ts';
import { addRow, deleteRows, redo, undo } from './grid/editing.ts';
import { cellAbsenceOf, heightOf } from './grid/selection.ts';
import type { Grid } from './grid/use-grid.ts';
import styles from './Toolbar.module.css';

type Command = (grid: Grid) => void;

export function EditButtons({ grid, open }: { grid: Grid; open: OpenPanel }): ReactNode {
  const run = useStable((command: Command) => command(grid));
  return (
    <Buttons
      canUndo={grid.canUndo}
      canRedo={grid.canRedo}
      selectedRows={heightOf(grid.range)}
      hasRows={grid.sheet.rowCount > 0 && !cellAbsenceOf(grid.selection.anchor, grid.layout)}
      hasColumns={grid.sheet.columns.length > 0}
      run={run}
      open={open}
    />
  );
}

interface ButtonsProps extends Pick<Grid, 'canUndo' | 'canRedo'> {
  selectedRows: number;
  hasRows: boolean;
  hasColumns: boolean;
  run: (command: Command) => void;
  open: OpenPanel;
}

/** The grid renders at every keystroke, and these would cost more than its cells. */
const Buttons = memo(function Buttons(props: ButtonsProps): ReactNode {
  const { run, open } = props;
  const thenFocus = (command: Command) => (): void =>
    run((grid) => {
      command(grid);
      grid.focus();
    });

  return (
    <>
      <IconButton
        icon={Undo2}
        label="Undo"
        shortcut="Ctrl+Z"
        disabled={!props.canUndo}
        onClick={thenFocus(undo)}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        shortcut="Ctrl+Y"
        disabled={!props.canRedo}
        onClick={thenFocus(redo)}
      />
      <IconButton
        icon={Trash2}
        label={`Delete ${formatCount(props.selectedRows, 'row')}`}
        shortcut="Ctrl+Delete"
        disabled={!props.hasRows}
        onClick={thenFocus(deleteRows)}
      />
      <span className={styles.divider} />
      <Button variant="ghost" icon={Plus} disabled={!props.hasColumns} onClick={() => run(addRow)}>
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
        <MenuItem icon={Link2} onSelect={() => open({ kind: 'lookup' })}>
          From another dataset…
        </MenuItem>
      </Menu>
    </>
  );
});
