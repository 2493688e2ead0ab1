import { useAtomValue } from 'jotai';
import { Bell, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { SidePanel } from '../../ui/SidePanel.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { alertsAtom } from './alert-atoms.ts';
import { AlertDialog } from './AlertDialog.tsx';
import { AlertList } from './AlertList.tsx';

export function AlertsPanel({
  dataset,
  onClose,
}: {
  dataset: Dataset;
  onClose: () => void;
}): ReactNode {
  const alerts = useAtomValue(alertsAtom).filter(({ dataset_id }) => dataset_id === dataset.id);
  const [isAdding, setAdding] = useState(false);
  const add = useAtomValue(canEditAtom) && (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      New alert
    </Button>
  );
  return (
    <SidePanel title="Alerts" onClose={onClose} footer={alerts.length > 0 && add}>
      {alerts.length === 0 && (
        <EmptyState icon={Bell} title="No alerts yet" action={add}>
          Hear when a value passes a limit, a row arrives or the data is late.
        </EmptyState>
      )}
      <AlertList alerts={alerts} />
      {isAdding && (
        <AlertDialog
          datasetId={dataset.id}
          start={{ rule: { when: dataset.cadence_seconds ? 'late' : 'limit' } }}
          onClose={() => setAdding(false)}
        />
      )}
    </SidePanel>
  );
}
