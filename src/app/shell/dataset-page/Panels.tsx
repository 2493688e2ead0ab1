import type { ReactNode } from 'react';
import type { Dataset } from '../../../model/dataset.ts';
import { AlertsPanel } from '../../alerts/AlertsPanel.tsx';
import { CadenceDialog } from '../../datasets/CadenceDialog.tsx';
import { ColumnDialog } from '../../datasets/columns/ColumnDialog.tsx';
import { FormulaDialog } from '../../datasets/columns/FormulaDialog.tsx';
import { LookupDialog } from '../../datasets/columns/LookupDialog.tsx';
import { ValueOrderDialog } from '../../datasets/columns/ValueOrderDialog.tsx';
import { DeleteColumnDialog, DeleteDatasetDialog } from '../../datasets/DeleteDialogs.tsx';
import type { Panel } from '../../datasets/panel.ts';
import { RowPanel } from '../../datasets/row/RowPanel.tsx';
import { ConnectPanel } from '../../feeds/ConnectPanel.tsx';
import { MakeBoardDialog } from '../../imports/board/MakeBoardDialog.tsx';
import { ChangeKeyDialog } from '../../imports/ChangeKeyDialog.tsx';
import { ChangeTypeDialog } from '../../imports/ChangeTypeDialog.tsx';
import { HistoryPanel } from '../../imports/HistoryPanel.tsx';
import { MetricsPanel } from '../../metrics/MetricsPanel.tsx';
import { NotesDialog } from '../../notes/NotesDialog.tsx';
import { PartsPanel } from '../../parts/PartsPanel.tsx';
import { SourcesPanel } from '../../sources/SourcesPanel.tsx';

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
    case 'board':
      return <MakeBoardDialog {...own} />;
    case 'delete':
      return <DeleteDatasetDialog {...own} />;
    case 'column':
      return <ColumnDialog {...own} column={panel.column} />;
    case 'formula':
      return <FormulaDialog {...own} column={panel.column} />;
    case 'lookup':
      return <LookupDialog {...own} column={panel.column} />;
    case 'values':
      return <ValueOrderDialog datasetId={dataset.id} column={panel.column} onClose={onClose} />;
    case 'delete-column':
      return <DeleteColumnDialog {...own} column={panel.column} />;
    case 'metrics':
      return <MetricsPanel {...own} metric={panel.metric} />;
    case 'alerts':
      return <AlertsPanel {...own} />;
    case 'source':
      return <SourcesPanel {...own} />;
    case 'notes':
      return <NotesDialog datasetId={dataset.id} onClose={onClose} />;
    case 'row':
      return <RowPanel {...own} />;
    case 'history':
      return <HistoryPanel {...shown} />;
    case 'parts':
      return <PartsPanel {...own} />;
    case 'key':
      return <ChangeKeyDialog {...shown} />;
    case 'type':
      return <ChangeTypeDialog {...shown} column={panel.column} />;
    case 'connect':
      return <ConnectPanel {...shown} />;
  }
}
