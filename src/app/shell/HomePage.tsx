import { useAtomValue } from 'jotai';
import { Inbox, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Dataset } from '../../model/dataset.ts';
import { formatNumber } from '../../model/format.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { Table } from '../../ui/Table.tsx';
import { canEditAtom, workspaceAtom } from '../accounts/workspace-atoms.ts';
import { boardsAtom, deletedBoardsAtom } from '../boards/board-atoms.ts';
import { BoardGallery } from '../boards/BoardGallery.tsx';
import { Freshness } from '../feeds/Freshness.tsx';
import { NewFeedDataset } from '../feeds/NewFeedDataset.tsx';
import { DropCard } from '../imports/DropCard.tsx';
import { useLoadAhead } from '../imports/use-load-ahead.ts';
import { datasetListAtom } from './dataset-list.ts';
import styles from './HomePage.module.css';

export function HomePage(): ReactNode {
  const workspace = useAtomValue(workspaceAtom);
  const datasets = useAtomValue(datasetListAtom);
  const canEdit = useAtomValue(canEditAtom);
  const boards = useAtomValue(boardsAtom);
  const deletedBoards = useAtomValue(deletedBoardsAtom);
  const isEmpty = datasets.length + boards.size + deletedBoards.size === 0;
  useLoadAhead();

  return (
    <Stack gap={5} className={styles.home}>
      <PageHeader title={workspace?.name} actions={canEdit && <NewFeedDataset />} />
      <DropCard compact={!isEmpty} />
      {isEmpty && !canEdit && (
        <EmptyState icon={Inbox} title="Nothing here yet">
          Boards and datasets appear here as soon as an editor adds them.
        </EmptyState>
      )}
      {!isEmpty && (canEdit || boards.size > 0) && (
        <Stack>
          <h2 className={styles.heading}>Boards</h2>
          <BoardGallery />
        </Stack>
      )}
      {datasets.length > 0 && <DatasetTable datasets={datasets} />}
    </Stack>
  );
}

function DatasetTable({ datasets }: { datasets: Dataset[] }): ReactNode {
  return (
    <Stack>
      <h2 className={styles.heading}>Datasets</h2>
      <Table label="Datasets">
        <thead>
          <tr>
            <th>Name</th>
            <th data-align="end">Rows</th>
            <th data-align="end" className={styles.wideOnly}>
              Columns
            </th>
            <th data-align="end">Updated</th>
          </tr>
        </thead>
        <tbody>
          {datasets.map((dataset) => (
            <tr key={dataset.id}>
              <th scope="row">
                <Link href={`/datasets/${dataset.id}`} className={styles.dataset}>
                  <Table2 aria-hidden />
                  {dataset.name}
                </Link>
              </th>
              <td data-align="end">{formatNumber(dataset.row_count)}</td>
              <td data-align="end" className={styles.wideOnly}>
                {dataset.columns.length}
              </td>
              <td data-align="end" className="muted">
                <Freshness dataset={dataset} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Stack>
  );
}
