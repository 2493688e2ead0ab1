import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import type { Filter } from '../../model/filter.ts';
import { liveDatasetAtom } from '../state/live-datasets.ts';
import styles from './Dataset.module.css';
import { DatasetGone, LoadingRows, NoMatch } from './DatasetStates.tsx';
import { GridView } from './grid/GridView.tsx';
import { useGrid } from './grid/use-grid.ts';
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
  const grid = useGrid({
    dataset,
    filter,
    search,
    readOnlyReason: 'Open the dataset to edit its rows.',
  });
  return (
    <>
      <Toolbar grid={grid} onSearch={setSearch} />
      <GridView grid={grid} empty={<NoMatch sheet={grid.sheet} />} />
    </>
  );
}
