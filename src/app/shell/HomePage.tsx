import { useAtomValue } from 'jotai';
import { Inbox, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Dataset } from '../../model/dataset.ts';
import { formatNumber } from '../../model/format.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { Table } from '../../ui/Table.tsx';
import { canEditAtom, workspaceAtom } from '../accounts/workspace-atoms.ts';
import { boardsAtom, deletedBoardsAtom } from '../boards/board-atoms.ts';
import { BoardGallery } from '../boards/BoardGallery.tsx';
import { NewFeedDataset } from '../feeds/NewFeedDataset.tsx';
import { DropCard } from '../imports/DropCard.tsx';
import { datasetListAtom } from './dataset-list.ts';
import styles from './HomePage.module.css';

export function HomePage(): ReactNode {
  const workspace = useAtomValue(workspaceAtom);
  const datasets = useAtomValue(datasetListAtom);
  const canEdit = useAtomValue(canEditAtom);
  const boards = useAtomValue(boardsAtom);
  const deletedBoards = useAtomValue(deletedBoardsAtom);
  const isEmpty = datasets.length + boards.size + deletedBoards.size === 0;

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
          {datasets.map(({ id, name, row_count, columns, updated_at }) => (
            <tr key={id}>
              <th scope="row">
                <Link href={`/datasets/${id}`} className={styles.dataset}>
                  <Table2 aria-hidden />
                  {name}
                </Link>
              </th>
              <td data-align="end">{formatNumber(row_count)}</td>
              <td data-align="end" className={styles.wideOnly}>
                {columns.length}
              </td>
              <td data-align="end" className="muted">
                <RelativeTime time={updated_at} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Stack>
  );
}
