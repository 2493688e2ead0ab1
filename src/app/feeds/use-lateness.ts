import { useAtomValue } from 'jotai';
import { latenessOf, type Lateness, type Timing } from '../../client/datasets/lateness.ts';
import { useNow } from '../../ui/use-now.ts';
import { calendarAtom, connectionAtom } from '../state/atoms.ts';
import { clockSkewAtom } from '../state/server-clock.ts';

/** The time by the server's clock. It stops without a connection, when nobody here knows what arrives. */
export function useKnownTime(): number {
  const now = useNow(5000);
  const skew = useAtomValue(clockSkewAtom);
  return (useAtomValue(connectionAtom).since ?? now) + skew;
}

export function useLateness(dataset: Timing | undefined): Lateness | undefined {
  const now = useKnownTime();
  const { timeZone } = useAtomValue(calendarAtom);
  return dataset && latenessOf(dataset, now, timeZone);
}
