import {
  Bell,
  BellOff,
  BellRing,
  CircleDashed,
  Hourglass,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Alert, AlertStatus } from '../../model/alert.ts';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { useNow } from '../../ui/use-now.ts';
import { useRunnerStatus } from '../sharing/links.ts';

interface Look {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

const LOOKS: Record<AlertStatus, Look> = {
  new: { label: 'Not checked yet', tone: 'neutral', icon: Bell },
  ok: { label: 'Watching', tone: 'neutral', icon: Bell },
  waiting: { label: 'Pending', tone: 'warning', icon: Hourglass },
  firing: { label: 'Firing', tone: 'error', icon: BellRing },
  'no-data': { label: 'No data', tone: 'neutral', icon: CircleDashed },
  broken: { label: 'Broken', tone: 'warning', icon: TriangleAlert },
};
const UNWATCHED: Look = { label: 'Not being checked', tone: 'warning', icon: TriangleAlert };

export function useIsSnoozed({ snoozed_until }: Alert): boolean {
  return Date.parse(snoozed_until ?? '') > useNow(20_000);
}

/** A status is only as good as the runner that keeps it. */
export function useAlertLook(alert: Alert): Look {
  const runner = useRunnerStatus();
  const isSnoozed = useIsSnoozed(alert);
  const { status, rule } = alert;
  if (runner && (runner.state === 'none' || runner.state === 'away' || runner.problem))
    return UNWATCHED;
  const isGoodNews = status === 'firing' && (rule.celebrates ?? rule.when === 'reached');
  const look: Look = isGoodNews
    ? { ...LOOKS.firing, label: 'Reached', tone: 'success' }
    : LOOKS[status];
  if (!isSnoozed) return look;
  return { ...look, icon: BellOff, label: status === 'ok' ? 'Snoozed' : `${look.label}, snoozed` };
}

export function AlertBadge({ alert }: { alert: Alert }): ReactNode {
  const { label, tone, icon } = useAlertLook(alert);
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}
