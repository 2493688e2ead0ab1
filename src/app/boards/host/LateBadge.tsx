import { useAtomValue } from 'jotai';
import { ClockAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeLateness } from '../../../client/datasets/lateness.ts';
import { Badge } from '../../../ui/Badge.tsx';
import { useNow } from '../../../ui/use-now.ts';
import { connectionAtom, liveDatasetAtom } from '../../state/atoms.ts';
import { clockSkewAtom } from '../../state/server-clock.ts';
import styles from './WidgetHost.module.css';

export function LateBadge({ datasetId }: { datasetId: string }): ReactNode {
  const { dataset } = useAtomValue(liveDatasetAtom(datasetId));
  const now = useNow(5000);
  const skew = useAtomValue(clockSkewAtom);
  // Without a connection nobody here knows whether data has arrived.
  const knownUntil = useAtomValue(connectionAtom).since ?? now;
  const lateness = dataset && describeLateness(dataset, knownUntil + skew);
  if (!lateness) return null;

  return (
    <Badge tone="warning" icon={ClockAlert} className={styles.late} data-late>
      {/* Where room is short, the name gives way. */}
      <span className={styles.lateText} title={`${dataset.name}: ${lateness}`}>
        <span className="truncate">{dataset.name}:</span> {lateness}
      </span>
    </Badge>
  );
}
