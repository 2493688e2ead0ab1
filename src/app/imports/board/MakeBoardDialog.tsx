import { useEffect, useEffectEvent, useMemo, useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { liveDataset } from '../../../client/datasets/live-dataset.ts';
import type { Dataset } from '../../../model/dataset.ts';
import { withInferredTypes } from '../../../model/formula/check.ts';
import type { Row } from '../../../model/row.ts';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { errorMessage } from '../../../ui/error-message.ts';
import { Notice } from '../../../ui/Notice.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { useSubmission } from '../../../ui/use-submission.ts';
import { outlineBoard } from '../../../widgets/starter/outline.ts';
import { planBoard, type Wishes } from '../../../widgets/starter/plan.ts';
import { samplePages } from '../../../widgets/starter/sample.ts';
import { starterWidgets } from '../../../widgets/starter/starter-board.ts';
import { client } from '../../state/client.ts';
import { onDataset } from '../run.ts';
import { BoardFields } from './BoardFields.tsx';

async function sampleOf({ id, row_count, columns }: Dataset): Promise<Row[]> {
  const pages = await Promise.all(
    samplePages(row_count, columns.length).map((page) =>
      liveDataset(client, id).query({ kind: 'rows', ...page }),
    ),
  );
  return pages.flatMap((page) => (page.kind === 'rows' ? page.rows : []));
}

/** A starter board for a dataset that is already stored. */
export function MakeBoardDialog(props: { dataset: Dataset; onClose: () => void }): ReactNode {
  const { dataset, onClose } = props;
  const { name, columns } = dataset;
  const [, navigate] = useLocation();
  const [{ sample, fault }, setRead] = useState<{ sample?: Row[]; fault?: string }>({});
  const [wishes, setWishes] = useState<Wishes>({});
  const { isBusy, error, submit, cancel } = useSubmission();

  const readSample = useEffectEvent(() => sampleOf(dataset));
  useEffect(() => {
    readSample().then(
      (rows) => setRead({ sample: rows }),
      (thrown: unknown) => setRead({ fault: errorMessage(thrown) }),
    );
  }, []);
  const partColumn = dataset.part_column;
  const source = useMemo(
    () => sample && { name, columns: withInferredTypes(columns), sample, partColumn },
    [name, columns, sample, partColumn],
  );
  const outline = useMemo(() => source && outlineBoard(source, wishes), [source, wishes]);

  async function make(signal: AbortSignal): Promise<void> {
    if (!source) return;
    const widgets = onDataset(starterWidgets(planBoard(source, wishes)), dataset.id);
    const args = { workspace: dataset.workspace_id, name, widgets, default_view: {} };
    const { id } = await client.request('create_board', args, { signal });
    navigate(`/boards/${id}`);
  }
  function close(): void {
    cancel('Make a board');
    onClose();
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!source} busy={isBusy}>
        Make the board
      </Button>
    </>
  );
  return (
    <Dialog
      title="Make a board"
      description="Its widgets are chosen around these. You can change any of them afterwards."
      onClose={close}
      onSubmit={() => submit(make)}
      footer={footer}
    >
      <Stack>
        <BoardFields outline={outline} wishes={wishes} onChange={setWishes} />
        {(error ?? fault) && <Notice tone="error">{error ?? fault}</Notice>}
      </Stack>
    </Dialog>
  );
}
