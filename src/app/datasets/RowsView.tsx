import { useAtomValue } from 'jotai';
import { PanelRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import type { Filter } from '../../model/filter.ts';
import type { RowId } from '../../model/row.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { liveDatasetAtom } from '../state/live-datasets.ts';
import styles from './Dataset.module.css';
import { DatasetGone, LoadingRows, NoMatch } from './DatasetStates.tsx';
import { GridView } from './grid/GridView.tsx';
import { useGrid } from './grid/use-grid.ts';
import { RowDetails } from './row/RowDetails.tsx';
import { ROW_PANEL } from './row/RowPanel.tsx';
import { Toolbar } from './Toolbar.tsx';

interface RowsViewProps {
  datasetId: string;
  filter?: Filter;
}

/** The live rows that meet a filter: read-only, with search and export. It fills its parent's height. */
export function RowsView({ datasetId, filter }: RowsViewProps): ReactNode {
  const { status, dataset, progress } = useAtomValue(liveDatasetAtom(datasetId));
  return (
    <div className={styles.sheet}>
      {dataset && <Rows key={datasetId} dataset={dataset} filter={filter} />}
      {!dataset && (status === 'gone' ? <DatasetGone /> : <LoadingRows progress={progress} />)}
    </div>
  );
}

function Rows({ dataset, filter }: { dataset: Dataset; filter?: Filter }): ReactNode {
  const [search, setSearch] = useState('');
  const [openRow, setOpenRow] = useState<RowId>();
  const grid = useGrid({
    dataset,
    filter,
    search,
    readOnlyReason: 'Open the dataset to edit its rows.',
  });
  return (
    <>
      <Toolbar grid={grid} onSearch={setSearch}>
        <IconButton
          icon={PanelRight}
          label={ROW_PANEL}
          onClick={() => setOpenRow(grid.selection.anchor.rowId)}
        />
      </Toolbar>
      {openRow !== undefined && (
        <Dialog title={ROW_PANEL} onClose={() => setOpenRow(undefined)}>
          <RowDetails datasetId={dataset.id} rowId={openRow} />
        </Dialog>
      )}
      <GridView grid={grid} empty={<NoMatch sheet={grid.sheet} />} />
    </>
  );
}
