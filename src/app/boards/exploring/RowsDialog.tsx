import { useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { knownColumns } from '../../../client/boards/question.ts';
import { reachedColumn } from '../../../client/boards/through-lookups.ts';
import type { Drawing } from '../../../client/boards/widget-state.ts';
import type { Widget } from '../../../model/board.ts';
import { conditionsOf, type Filter } from '../../../model/filter.ts';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { describeFilter } from '../../../widgets/labels/describe-filter.ts';
import { rowsBehindFilter } from '../../../widgets/results/rows-behind.ts';
import { RowsView } from '../../datasets/RowsView.tsx';
import { calendarAtom } from '../../state/atoms.ts';
import { client } from '../../state/client.ts';
import { columnsAtom } from '../../state/live-datasets.ts';
import { store } from '../../state/store.ts';

export interface Drill {
  title: string;
  datasetId: string;
  filter: Filter;
}

/** The rows that a widget is drawn from, or one mark of it. Nothing if it shows no dataset. */
export function rowsBehind(
  { dataset_id: datasetId }: Widget,
  title: string,
  drawing: Drawing,
  mark?: Filter,
): Drill | undefined {
  if (!datasetId) return undefined;
  const calendar = store.get(calendarAtom);
  return { title, datasetId, filter: rowsBehindFilter({ ...drawing, calendar }, mark) };
}

export function RowsDialog({ drill, onClose }: { drill: Drill; onClose: () => void }): ReactNode {
  const { title, datasetId, filter } = drill;
  const columns = useAtomValue(columnsAtom(datasetId)) ?? [];
  const { timeZone } = useAtomValue(calendarAtom);
  const reached = conditionsOf(filter).flatMap(
    ({ column }) => reachedColumn(datasetId, column, knownColumns(client)) ?? [],
  );
  return (
    <Dialog
      size="wide"
      title={`Rows behind “${title}”`}
      description={describeFilter(filter, [...columns, ...reached], timeZone) || 'All rows'}
      onClose={onClose}
      footer={
        <Button asChild>
          <Link href={`/datasets/${datasetId}`}>Open dataset</Link>
        </Button>
      }
    >
      <div style={{ height: '60vh' }}>
        <RowsView datasetId={datasetId} filter={filter} />
      </div>
    </Dialog>
  );
}
