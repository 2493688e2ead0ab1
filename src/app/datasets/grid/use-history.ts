import { useState } from 'react';
import { withDataset } from '../../live/datasets.ts';
import { editRows, newDraftRowId, outbox } from '../../live/edits.ts';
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
          return (await editRows(datasetId, editOf(step))) !== undefined;
        },
        readRows: (ids) => withDataset(datasetId, (dataset) => dataset.readRows(ids)),
        realId: (id) => outbox().realId(id),
        newRowId: newDraftRowId,
        onChange: setState,
      }),
  );
  return { ...state, history, ownWrites };
}
