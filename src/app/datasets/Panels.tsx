import type { ReactNode } from 'react';
import type { Column } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { ConnectPanel } from '../feeds/ConnectPanel.tsx';
import { ChangeKeyDialog } from '../imports/ChangeKeyDialog.tsx';
import { ChangeTypeDialog } from '../imports/ChangeTypeDialog.tsx';
import { HistoryPanel } from '../imports/HistoryPanel.tsx';
import { CadenceDialog } from './CadenceDialog.tsx';
import { ColumnDialog } from './columns/ColumnDialog.tsx';
import { FormulaDialog } from './columns/FormulaDialog.tsx';
import { DeleteColumnDialog, DeleteDatasetDialog } from './DeleteDialogs.tsx';

/** A dialog or side panel of the dataset page. Without a column, `column` and `formula` add one. */
export type Panel =
  | { kind: 'cadence' | 'delete' | 'history' | 'connect' | 'key' }
  | { kind: 'column' | 'formula'; column?: Column }
  | { kind: 'type' | 'delete-column'; column: Column };

export type OpenPanel = (panel: Panel) => void;

interface PanelsProps {
  dataset: Dataset;
  panel: Panel;
  onClose: () => void;
}

export function Panels({ dataset, panel, onClose }: PanelsProps): ReactNode {
  const own = { dataset, onClose };
  const shown = { dataset, open: true, onOpenChange: onClose };
  switch (panel.kind) {
    case 'cadence':
      return <CadenceDialog {...own} />;
    case 'delete':
      return <DeleteDatasetDialog {...own} />;
    case 'column':
      return <ColumnDialog {...own} column={panel.column} />;
    case 'formula':
      return <FormulaDialog {...own} column={panel.column} />;
    case 'delete-column':
      return <DeleteColumnDialog {...own} column={panel.column} />;
    case 'history':
      return <HistoryPanel {...shown} />;
    case 'key':
      return <ChangeKeyDialog {...shown} />;
    case 'type':
      return <ChangeTypeDialog {...shown} column={panel.column} />;
    case 'connect':
      return <ConnectPanel {...shown} />;
  }
}
