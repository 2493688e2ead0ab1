import { useAtomValue } from 'jotai';
import { CHECK_IN_MS } from '../../model/screen.ts';
import { useNow } from '../../ui/use-now.ts';
import { connectionAtom } from '../state/atoms.ts';
import { clockSkewAtom } from '../state/server-clock.ts';
import { standingAtom } from './check-in.ts';
import { presentedResultsAtom, resultsAtom } from './results.ts';
import type { Slide } from './slides.ts';

const SILENCE_LIMIT_MS = CHECK_IN_MS + 15_000;

/**
 * When the numbers on show were last known to be right, by the server's clock, if they no longer
 * are. A connection that dies without a word reports nothing, so silence counts too.
 */
export function useOfflineSince(): number | undefined {
  const now = useNow(1000);
  const { status, since = now } = useAtomValue(connectionAtom);
  const answeredAt = useAtomValue(standingAtom)?.answeredAt ?? now;
  const skew = useAtomValue(clockSkewAtom);
  const isOffline = status === 'offline' || now - answeredAt > SILENCE_LIMIT_MS;
  return isOffline ? Math.min(since, answeredAt) + skew : undefined;
}

/** The same while connected: the runner is late, or a screen with none is still fetching rows. */
export function useStaleSince(slide?: Slide): number | undefined {
  const published = useAtomValue(slide?.isPresented ? presentedResultsAtom : resultsAtom)?.stale[
    slide?.board ?? ''
  ];
  const { status, since } = useAtomValue(connectionAtom);
  const skew = useAtomValue(clockSkewAtom);
  if (published) return Date.parse(published);
  return status === 'behind' && since !== undefined ? since + skew : undefined;
}
