import { atom, useAtomValue } from 'jotai';
import { useEffect } from 'react';
import { liveDataset } from '../../client/datasets/live-dataset.ts';
import { usePageVisible } from '../../ui/use-page-visible.ts';
import { preloadView } from '../../widgets/views.ts';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { client } from '../state/client.ts';
import { userIdAtom } from '../state/session.ts';
import { importsAtom } from './import-atoms.ts';

const USUAL_STARTER_KINDS = ['number', 'line', 'bar', 'donut', 'leaderboard', 'table'] as const;

/** A phone or a tablet may be paying for each byte. */
const computer = matchMedia('(pointer: fine)');

/** The latest dataset that a colleague is making. One's own is cached as it is sent. */
const arrivingAtom = atom((get) => {
  const [userId, listed] = [get(userIdAtom), get(datasetsAtom)];
  return [...get(importsAtom).values()]
    .filter((it) => it.status === 'running' && it.actor_id !== userId && !listed.has(it.dataset_id))
    .sort((a, b) => Date.parse(a.started_at) - Date.parse(b.started_at))
    .at(-1)?.dataset_id;
});

/**
 * Loads a colleague's new dataset while it is being imported, so that its board opens at once. Each
 * reader slows the import, so this is only for someone who has nothing else open.
 */
export function useLoadAhead(): void {
  const dataset = useAtomValue(arrivingAtom);
  const isVisible = usePageVisible();

  useEffect(() => {
    if (!dataset || !isVisible || !computer.matches) return undefined;
    // The board says so, if it needs one that cannot be fetched.
    Promise.all(USUAL_STARTER_KINDS.map(preloadView)).catch(() => {});
    return liveDataset(client, dataset).state.subscribe(() => {});
  }, [dataset, isVisible]);
}
