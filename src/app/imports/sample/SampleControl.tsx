import { useAtomValue } from 'jotai';
import { Pause, Play } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { newDraftRowId } from '../../../sync/edit.ts';
import { Badge } from '../../../ui/Badge.tsx';
import { Button } from '../../../ui/Button.tsx';
import { canEditAtom } from '../../accounts/workspace-atoms.ts';
import { datasetsAtom } from '../../datasets/dataset-atoms.ts';
import { client } from '../../state/client.ts';
import { store } from '../../state/store.ts';
import { importsAtom } from '../import-atoms.ts';
import { cellsOfOrder, isSampleImport } from './add-sample.ts';
import { newOrder } from './orders.ts';
import styles from './SampleControl.module.css';

const TICK_MS = 1500;

/** Adds one order after another, each once the last is stored, until aborted or refused. */
async function tick(datasetId: string, signal: AbortSignal): Promise<void> {
  let number = store.get(datasetsAtom).get(datasetId)?.row_count ?? 0;
  while (!signal.aborted) {
    const columns = store.get(datasetsAtom).get(datasetId)?.columns;
    if (!columns) return;
    const cells = cellsOfOrder(newOrder(number, Date.now()), columns);
    const answer = await client.edit({
      stream: datasetId,
      rows: { add: [[newDraftRowId(), cells]] },
      byHand: false,
    });
    if (!answer) return;
    number = answer.ids?.[0] ?? number + 1;
    await new Promise((resolve) => setTimeout(resolve, TICK_MS));
  }
}

/** Shown on the sample's pages, and everywhere while it ticks so that it can always be stopped. */
export function SampleControl({ nearby }: { nearby: string[] }): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  const sampleId = [...useAtomValue(importsAtom).values()].find(
    (it) => isSampleImport(it) && nearby.includes(it.dataset_id),
  )?.dataset_id;
  const [tickingId, setTickingId] = useState<string>();

  useEffect(() => {
    if (!tickingId) return undefined;
    const stopping = new AbortController();
    void tick(tickingId, stopping.signal).then(() => {
      if (!stopping.signal.aborted) setTickingId(undefined);
    });
    return () => stopping.abort();
  }, [tickingId]);

  if (!canEdit || !(sampleId ?? tickingId)) return null;
  return (
    <div className={styles.control}>
      <Badge tone={tickingId ? 'success' : 'neutral'} dot={Boolean(tickingId)}>
        Sample
      </Badge>
      <Button
        size="sm"
        variant={tickingId ? 'secondary' : 'primary'}
        icon={tickingId ? Pause : Play}
        onClick={() => setTickingId(tickingId ? undefined : sampleId)}
      >
        {tickingId ? 'Stop live orders' : 'Start live orders'}
      </Button>
    </div>
  );
}
