import { useAtomValue } from 'jotai';
import { describeLateness, type Timing } from '../../client/datasets/lateness.ts';
import { useNow } from '../../ui/use-now.ts';
import { connectionAtom } from '../state/atoms.ts';
import { clockSkewAtom } from '../state/server-clock.ts';

/** "no update for 3 h" while a dataset is late, by the server's clock. */
export function useLateness(dataset: Timing | undefined): string | undefined {
  const now = useNow(5000);
  const skew = useAtomValue(clockSkewAtom);
  // Without a connection nobody here knows whether data has arrived.
  const knownUntil = useAtomValue(connectionAtom).since ?? now;
  return dataset && describeLateness(dataset, knownUntil + skew);
}
