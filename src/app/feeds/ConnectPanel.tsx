import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Spinner } from '../../ui/Spinner.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { Tabs } from '../../ui/Tabs.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { FeedKeys } from './FeedKeys.tsx';
import { FeedRequests } from './FeedRequests.tsx';
import { FeedSetUp } from './FeedSetUp.tsx';
import { Retention } from './Retention.tsx';
import { useFeedActivity } from './use-feed-activity.ts';

const TABS = [
  { value: 'set-up', label: 'Set up' },
  { value: 'keys', label: 'Keys' },
  { value: 'retention', label: 'Retention' },
] as const;

interface ConnectPanelProps {
  /** The live one, since its changes are what bring the list of requests up to date. */
  dataset: Dataset;
  open: boolean;
  onOpenChange: (open: boolean) => void;
}

export function ConnectPanel({ dataset, open, onOpenChange }: ConnectPanelProps): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  return (
    <Dialog
      open={open}
      onClose={() => onOpenChange(false)}
      size="lg"
      sticky
      title={`Connect ${dataset.name}`}
      description="Send rows from a script, or from a file whenever it is saved."
    >
      {canEdit ? (
        <Connect dataset={dataset} />
      ) : (
        <Notice>Viewers cannot connect scripts. Ask an owner to make you an editor.</Notice>
      )}
    </Dialog>
  );
}

function Connect({ dataset }: { dataset: Dataset }): ReactNode {
  const [tab, setTab] = useState<(typeof TABS)[number]['value']>('set-up');
  const [newKey, setNewKey] = useState<string>();
  const [activity, refresh] = useFeedActivity(dataset);
  if (!activity) return <Spinner label="Loading keys" />;

  const working = activity.keys.find(({ hint }) => newKey?.endsWith(hint));

  async function showKey(key: string): Promise<void> {
    await refresh();
    setNewKey(key);
  }

  return (
    <Tabs label="Connect" value={tab} tabs={TABS} onChange={setTab}>
      {tab === 'set-up' && (
        <Stack gap={5}>
          <FeedSetUp
            dataset={dataset}
            newKey={working && newKey}
            part={working?.part ?? undefined}
            onKey={showKey}
          />
          <FeedRequests dataset={dataset} activity={activity} />
        </Stack>
      )}
      {tab === 'keys' && <FeedKeys keys={activity.keys} onRevoked={refresh} />}
      {tab === 'retention' && <Retention dataset={dataset} />}
    </Tabs>
  );
}
