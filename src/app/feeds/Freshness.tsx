import { ClockAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { Badge } from '../../ui/Badge.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { useLateness } from './use-lateness.ts';

/** When a dataset was last updated, or else that it is late. */
export function Freshness({ dataset, lead }: { dataset: Dataset; lead?: string }): ReactNode {
  const lateness = useLateness(dataset);
  return lateness ? (
    <Badge tone="warning" icon={ClockAlert}>
      {lateness.parts ?? 'Late'}: {lateness.text}
    </Badge>
  ) : (
    <span>
      {lead} <RelativeTime time={dataset.updated_at} />
    </span>
  );
}
