import { useAtomValue } from 'jotai';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { DestinationDialog } from '../messages/DestinationDialog.tsx';
import { DestinationList } from '../messages/DestinationList.tsx';
import { RunnerNeeded } from '../sharing/RunnerStatus.tsx';
import { alertsAtom } from './alert-atoms.ts';
import { AlertList } from './AlertList.tsx';
import styles from './alerts.module.css';

export function AlertSettings(): ReactNode {
  const alerts = useAtomValue(alertsAtom);
  const canEdit = useAtomValue(canEditAtom);
  const [isAdding, setAdding] = useState(false);
  return (
    <>
      <RunnerNeeded feature="Alerts and digests" />
      <Stack gap={2}>
        <Row justify="space-between">
          <h2>Destinations</h2>
          {canEdit && (
            <Button icon={Plus} onClick={() => setAdding(true)}>
              New destination
            </Button>
          )}
        </Row>
        <div className={styles.card}>
          <DestinationList />
        </div>
      </Stack>
      <Stack gap={2}>
        <h2>All alerts</h2>
        {alerts.length === 0 ? (
          <p className="muted">There are none. “Alert me”, in a widget’s menu, makes one.</p>
        ) : (
          <div className={styles.card}>
            <AlertList namesDatasets alerts={alerts} />
          </div>
        )}
      </Stack>
      {isAdding && <DestinationDialog onClose={() => setAdding(false)} />}
    </>
  );
}
