import { CircleCheck, CircleDashed, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Verdict } from '../../model/standing.ts';
import { Badge } from '../../ui/Badge.tsx';
import styles from './parts.module.css';

/** Each status has a shape of its own, for readers who cannot tell the colours apart. */
const LOOKS = {
  good: { tone: 'success', icon: CircleCheck },
  warning: { tone: 'warning', icon: TriangleAlert },
  bad: { tone: 'error', icon: OctagonAlert },
  neutral: { tone: 'neutral', icon: CircleDashed },
} as const;

export function StatusBadge({
  verdict,
  className,
}: {
  verdict: Verdict;
  className?: string;
}): ReactNode {
  return (
    <Badge {...LOOKS[verdict.status]} className={className} data-verdict>
      {verdict.label}
    </Badge>
  );
}

export function StatusIcon({ verdict: { status, label } }: { verdict: Verdict }): ReactNode {
  const Icon = LOOKS[status].icon;
  return <Icon role="img" aria-label={label} className={styles.status} data-status={status} />;
}
