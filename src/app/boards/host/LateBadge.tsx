import { useAtomValue } from 'jotai';
import { ClockAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../../../ui/Badge.tsx';
import { useLateness } from '../../feeds/use-lateness.ts';
import { liveDatasetAtom } from '../../state/atoms.ts';
import styles from './WidgetHost.module.css';

export function LateBadge({ datasetId }: { datasetId: string }): ReactNode {
  const { dataset } = useAtomValue(liveDatasetAtom(datasetId));
  const lateness = useLateness(dataset);
  if (!dataset || !lateness) return null;

  return (
    <Badge tone="warning" icon={ClockAlert} className={styles.late} data-late>
      {/* Where room is short, the name gives way. */}
      <span className={styles.lateText} title={`${dataset.name}: ${lateness}`}>
        <span className="truncate">{dataset.name}:</span> {lateness}
      </span>
    </Badge>
  );
}
