import { useState } from 'react';
import { liveDataset } from '../../../client/datasets/live-dataset.ts';
import { newDraftRowId } from '../../../sync/edit.ts';
import { client } from '../../state/client.ts';
import { EditHistory, type HistoryState } from './edit-history.ts';
import { OwnWrites } from './own-writes.ts';
import { editOf } from './steps.ts';

export interface Edits extends HistoryState {
  history: EditHistory;
  ownWrites: OwnWrites;
}

/** The way that every edit made in a grid goes out. */
export function useHistory(datasetId: string): Edits {
  const [state, setState] = useState<HistoryState>({ canUndo: false, canRedo: false });
  const [ownWrites] = useState(() => new OwnWrites());
  const [history] = useState(
    () =>
      new EditHistory({
        async send(step) {
          ownWrites.note(step);
          return (await client.edit({ stream: datasetId, rows: editOf(step) })) !== undefined;
        },
        readRows: (ids) => liveDataset(client, datasetId).readRows(ids),
        realId: (id) => client.outbox.realId(id),
        newRowId: newDraftRowId,
        timeZone: () => client.calendar.peek().timeZone,
        onChange: setState,
      }),
  );
  return { ...state, history, ownWrites };
}
