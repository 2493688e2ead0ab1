import { useAtomValue } from 'jotai';
import { CloudOff, History, RefreshCw, TriangleAlert } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { formatCount, formatTime } from '../../model/format.ts';
import { Badge } from '../../ui/Badge.tsx';
import { connectionAtom, hasStuckEditAtom, waitingEditsAtom } from '../state/atoms.ts';

/** While live, every edit waits a moment, which is not worth a flicker. */
const SLOW_SAVE_MS = 2000;

const LOOKS = {
  live: { text: 'Live', tone: 'success', dot: true, title: 'Changes appear as they happen.' },
  saving: {
    text: 'Saving',
    tone: 'warning',
    icon: RefreshCw,
    title: 'Your edits are kept in this browser until the server has them.',
  },
  stuck: {
    text: 'Not saved',
    tone: 'error',
    icon: TriangleAlert,
    title: 'The server has failed to take an edit. It is kept, and is being tried again.',
  },
  behind: {
    text: 'Behind',
    tone: 'warning',
    icon: History,
    title: 'Newer data is on its way. What you see is complete, but not the latest.',
  },
  reconnecting: {
    text: 'Reconnecting',
    tone: 'warning',
    icon: RefreshCw,
    title: 'What you see may be a little behind.',
  },
  offline: {
    text: 'Offline',
    tone: 'error',
    icon: CloudOff,
    title: 'The server cannot be reached. Your edits are kept and will be sent when it can.',
  },
} as const;

export function ConnectionStatus(): ReactNode {
  const { status: connection, since } = useAtomValue(connectionAtom);
  const isStuck = useAtomValue(hasStuckEditAtom);
  const waitingEdits = useAtomValue(waitingEditsAtom);
  const isSavingSlowly = useHasLasted(waitingEdits > 0, SLOW_SAVE_MS);
  let status: keyof typeof LOOKS = connection;
  if (connection === 'live' && waitingEdits > 0 && isSavingSlowly) status = 'saving';
  if (connection === 'live' && isStuck) status = 'stuck';
  const { text: name, ...look } = LOOKS[status];
  const text =
    status === 'behind' && since
      ? `${name} since ${formatTime(since, { timeStyle: 'short' })}`
      : name;
  const showsEdits = waitingEdits > 0 && status !== 'live';
  return (
    <Badge role="status" aria-label="Connection" {...look}>
      {showsEdits ? `${text}, ${formatCount(waitingEdits, 'edit')} waiting` : text}
    </Badge>
  );
}

function useHasLasted(isSo: boolean, ms: number): boolean {
  const [hasLasted, setHasLasted] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setHasLasted(isSo), isSo ? ms : 0);
    return () => clearTimeout(timer);
  }, [isSo, ms]);
  return hasLasted;
}
