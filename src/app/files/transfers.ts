import { atom } from 'jotai';
import * as z from 'zod/mini';
import { newId } from '../../model/id.ts';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { store } from '../state/store.ts';

/** Long enough to read, and for teammates to hear how it ended. */
const ENDED_SHOWN_MS = 4000;

const PREPARING = ['reading', 'reviewing'] as const;
const RUNNING = ['waiting', 'writing', 'finishing', 'uploading', 'reconnecting'] as const;
const ENDED = ['done', 'cancelled', 'failed', 'interrupted'] as const;

/** An import or an upload, as the whole workspace sees it. */
export const transferSchema = z.object({
  id: z.string().check(z.maxLength(40)),
  name: z.string().check(z.maxLength(200)),
  phase: z.enum([...PREPARING, ...RUNNING, ...ENDED]),
  progress: z.number().check(z.gte(0), z.lte(1)),
});
export type Transfer = z.infer<typeof transferSchema>;
export type Phase = Transfer['phase'];

export const isPreparing = ({ phase }: Transfer): boolean => PREPARING.some((it) => it === phase);
export const isRunning = ({ phase }: Transfer): boolean => RUNNING.some((it) => it === phase);

export interface OwnTransfer extends Transfer {
  workspaceId: string;
  cancel: () => void;
}

export const ownTransfersAtom = atom<OwnTransfer[]>([]);

function dismissTransfer(id: string): void {
  store.set(ownTransfersAtom, (all) => all.filter((transfer) => transfer.id !== id));
}

export interface Tracker {
  /** Aborted when the person cancels. */
  signal: AbortSignal;
  report: (status: Pick<Transfer, 'phase' | 'progress'>) => void;
  /** Takes it out of the list. */
  forget: () => void;
}

export function listTransfer(name: string, phase: Phase): Tracker & { id: string } {
  const id = newId();
  const cancelling = new AbortController();
  const transfer: OwnTransfer = {
    id,
    name: name.slice(0, 200),
    phase,
    progress: 0,
    workspaceId: store.get(workspaceIdAtom),
    cancel: () => cancelling.abort(),
  };
  store.set(ownTransfersAtom, (all) => [...all, transfer]);
  return {
    id,
    signal: cancelling.signal,
    report: (status) => update(id, status),
    forget: () => dismissTransfer(id),
  };
}

function update(id: string, change: Partial<OwnTransfer>): void {
  store.set(ownTransfersAtom, (all) => all.map((it) => (it.id === id ? { ...it, ...change } : it)));
}

/** Shows some work to the workspace from start to end. Resolves with nothing if it is cancelled. */
export async function track<Outcome>(
  name: string,
  phase: Phase,
  work: (tracker: Tracker) => Promise<Outcome>,
): Promise<Outcome | undefined> {
  const tracker = listTransfer(name, phase);
  let hasEnded = false;
  // A request that was still in flight may report after the end.
  const report: Tracker['report'] = (status) => {
    if (!hasEnded) tracker.report(status);
  };
  try {
    const outcome = await work({ ...tracker, report });
    update(tracker.id, { phase: 'done', progress: 1 });
    return outcome;
  } catch (error) {
    update(tracker.id, { phase: tracker.signal.aborted ? 'cancelled' : 'failed' });
    if (tracker.signal.aborted) return undefined;
    throw error;
  } finally {
    hasEnded = true;
    setTimeout(tracker.forget, ENDED_SHOWN_MS);
  }
}
