import { atom, useAtomValue } from 'jotai';
import type { ReactNode } from 'react';
import type { Dataset } from '../../../model/dataset.ts';
import type { RowId } from '../../../model/row.ts';
import { SidePanel } from '../../../ui/SidePanel.tsx';
import { RowDetails } from './RowDetails.tsx';

export const ROW_PANEL = 'Row and its changes';

/** The row of the active cell in the page's grid. */
export const activeRowAtom = atom<RowId | undefined>(undefined);

export function RowPanel({
  dataset,
  onClose,
}: {
  dataset: Dataset;
  onClose: () => void;
}): ReactNode {
  const rowId = useAtomValue(activeRowAtom);
  return (
    <SidePanel title={ROW_PANEL} onClose={onClose}>
      {rowId === undefined ? (
        <p className="muted">Choose a row.</p>
      ) : (
        <RowDetails key={rowId} datasetId={dataset.id} rowId={rowId} />
      )}
    </SidePanel>
  );
}
