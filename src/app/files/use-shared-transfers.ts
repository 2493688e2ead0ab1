import { useAtomValue } from 'jotai';
import { useEffect, useMemo, useState } from 'react';
import * as z from 'zod/mini';
import { peerSignal } from '../presence/peer-signal.ts';
import { store } from '../state/store.ts';
import { isRunning, ownTransfersAtom, transferSchema, type Transfer } from './transfers.ts';

const MAX_SHARED = 20;
const transfers = peerSignal('transfers', z.array(transferSchema).check(z.maxLength(MAX_SHARED)));

export interface PeerTransfer extends Transfer {
  person: { id: string; name: string };
}

function othersIn(workspaceId: string): PeerTransfer[] {
  return store
    .get(transfers.atom(workspaceId))
    .flatMap(({ peer, value }) =>
      value.map((transfer) => ({ ...transfer, person: { id: peer.userId, name: peer.name } })),
    );
}

/** A transfer says how it ends, so one that vanishes while running has lost its tab. */
function withInterrupted(before: PeerTransfer[], now: PeerTransfer[]): PeerTransfer[] {
  const lost = before
    .filter((it) => isRunning(it) || it.phase === 'interrupted')
    .filter(({ id }) => !now.some((it) => it.id === id));
  return [...lost.map((it) => ({ ...it, phase: 'interrupted' as const })), ...now];
}

/** Tells the workspace of this tab's transfers, and gives those of the other tabs. */
export function useSharedTransfers(workspaceId: string): [PeerTransfer[], (id: string) => void] {
  const own = useAtomValue(ownTransfersAtom);
  const shared = useMemo(
    () =>
      own
        .filter((transfer) => transfer.workspaceId === workspaceId)
        .slice(-MAX_SHARED)
        .map(({ id, name, phase, progress }) => ({ id, name, phase, progress })),
    [own, workspaceId],
  );
  useEffect(
    () => transfers.share(workspaceId, shared.length > 0 ? shared : null),
    [shared, workspaceId],
  );

  const [others, setOthers] = useState(() => othersIn(workspaceId));
  useEffect(() => {
    const hear = (): void => {
      const now = othersIn(workspaceId);
      setOthers((before) => withInterrupted(before, now));
    };
    hear();
    return store.sub(transfers.atom(workspaceId), hear);
  }, [workspaceId]);

  return [others, (id) => setOthers((all) => all.filter((it) => it.id !== id))];
}
