import { atom } from 'jotai';
import type { StreamState } from '../../sync/stream-follower.ts';
import { waitingEditsAtom } from './edits.ts';
import { store } from './store.ts';

/** Catching up after a renamed topic or a renewed token takes less than this, and is not news. */
const RECONNECTING_AFTER_MS = 1000;
const OFFLINE_AFTER_MS = 5000;

export interface Connection {
  status: 'live' | 'reconnecting' | 'offline';
  /** When it was last live, unless it is now. */
  since?: number;
  waitingEdits: number;
}

const linkAtom = atom<Omit<Connection, 'waitingEdits'>>({ status: 'live' });

/** Live only while every open stream is joined and caught up. */
export const connectionAtom = atom((get): Connection => ({
  ...get(linkAtom),
  waitingEdits: get(waitingEditsAtom),
}));

const states = new Map<object, StreamState>();
let troubleSince: number | undefined;
let review: ReturnType<typeof setTimeout> | undefined;

export function reportStreamState(stream: object, state: StreamState | undefined): void {
  if (state) states.set(stream, state);
  else states.delete(stream);
  judgeConnection();
}

function judgeConnection(): void {
  const all = [...states.values()];
  const isUnreachable = all.some((state) => state.isUnreachable);
  const isTroubled = isUnreachable || all.some((state) => state.status === 'behind');
  troubleSince = isTroubled ? (troubleSince ?? Date.now()) : undefined;

  const duration = Date.now() - (troubleSince ?? Infinity);
  let status: Connection['status'] = 'live';
  if (duration >= RECONNECTING_AFTER_MS) status = 'reconnecting';
  if (isUnreachable && (duration >= OFFLINE_AFTER_MS || !navigator.onLine)) status = 'offline';
  if (status !== store.get(linkAtom).status) {
    store.set(linkAtom, { status, since: status === 'live' ? undefined : troubleSince });
  }

  clearTimeout(review);
  if (isTroubled) review = setTimeout(judgeConnection, RECONNECTING_AFTER_MS);
}
