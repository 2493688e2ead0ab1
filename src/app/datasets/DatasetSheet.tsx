import { useAtomValue, useSetAtom } from 'jotai';
import { Eye, PanelRight, Table2 } from 'lucide-react';
import { useCallback, useEffect, useState, type ReactNode } from 'react';
import type { Column } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import type { Filter } from '../../model/filter.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { ColumnMenuItems } from './columns/ColumnMenuItems.tsx';
import { NoMatch } from './DatasetStates.tsx';
import { EditButtons } from './EditButtons.tsx';
import { FilterButton } from './FilterButton.tsx';
import { addRow } from './grid/editing.ts';
import { GridView } from './grid/GridView.tsx';
import { useGrid, type Grid } from './grid/use-grid.ts';
import type { OpenPanel } from './panel.ts';
import { activeRowAtom, ROW_PANEL } from './row/RowPanel.tsx';
import { Toolbar } from './Toolbar.tsx';
import { useVisitors } from './use-visitors.ts';

const VIEWER_REASON = 'Viewers cannot edit. Ask an owner of this workspace to make you an editor.';

interface DatasetSheetProps {
  dataset: Dataset;
  open: OpenPanel;
}

/** The page's grid with its toolbar. */
export function DatasetSheet({ dataset, open }: DatasetSheetProps): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  const [search, setSearch] = useState('');
  const [filter, setFilter] = useState<Filter>();

  function showAllRows(): void {
    setSearch('');
    setFilter(undefined);
  }

  const readOnlyReason = canEdit ? undefined : VIEWER_REASON;
  const grid = useGrid({ dataset, filter, search, readOnlyReason, showAllRows });
  const visitors = useVisitors(grid);
  const { rowId } = grid.selection.anchor;
  const setActiveRow = useSetAtom(activeRowAtom);
  useEffect(() => {
    setActiveRow(rowId);
    return () => setActiveRow(undefined);
  }, [rowId, setActiveRow]);
  const menuItems = useCallback(
    (column: Column) => <ColumnMenuItems column={column} open={open} />,
    [open],
  );

  return (
    <>
      <Toolbar
        grid={grid}
        onSearch={setSearch}
        filter={
          <FilterButton
            datasetId={dataset.id}
            columns={grid.sheet.columns}
            timeZone={grid.context.timeZone}
            filter={filter}
            onChange={setFilter}
          />
        }
      >
        <IconButton icon={PanelRight} label={ROW_PANEL} onClick={() => open({ kind: 'row' })} />
        {canEdit ? (
          <EditButtons grid={grid} open={open} />
        ) : (
          <Badge icon={Eye} title={VIEWER_REASON}>
            Read-only: you are a viewer
          </Badge>
        )}
      </Toolbar>
      <GridView
        grid={grid}
        visitors={visitors}
        menuItems={canEdit ? menuItems : undefined}
        empty={
          dataset.row_count > 0 ? (
            <NoMatch sheet={grid.sheet} onClear={showAllRows} />
          ) : (
            <NoRows grid={grid} open={open} />
          )
        }
      />
    </>
  );
}

function NoRows({ grid, open }: { grid: Grid; open: OpenPanel }): ReactNode {
  if (grid.readOnlyReason) {
    return (
      <EmptyState icon={Table2} title="No rows yet">
        They will appear here as they arrive.
      </EmptyState>
    );
  }
  const action =
    grid.sheet.columns.length > 0 ? (
      <Button onClick={() => addRow(grid)}>Add the first row</Button>
    ) : (
      <Button onClick={() => open({ kind: 'column' })}>Add the first column</Button>
    );
  return (
    <EmptyState icon={Table2} title="No rows yet" action={action}>
      Drop a file here, connect a feed, or type them in.
    </EmptyState>
  );
}
