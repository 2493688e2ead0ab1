import { supabase, transport } from './backend.ts';
import { userIdAtom } from './session.ts';
import { store } from './store.ts';

const PULSE_MS = 5000;

const doubters = new Set<() => void>();
const accessWatchers = new Set<() => void>();

function subscribe(listeners: Set<() => void>, listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Calls back whenever messages may have been missed, or asking again may now succeed. */
export function onDoubt(listener: () => void): () => void {
  return subscribe(doubters, listener);
}

/** Calls back whenever the user may have gained or lost a workspace, a role or a board. */
export function onAccessChanged(listener: () => void): () => void {
  return subscribe(accessWatchers, listener);
}

function doubt(): void {
  for (const listener of doubters) listener();
}

/** Asks again for whatever was found gone. */
export function reviewAccess(): void {
  for (const listener of accessWatchers) listener();
}

function accessChanged(): void {
  reviewAccess();
  doubt();
}

addEventListener('online', doubt);
addEventListener('offline', doubt);
document.addEventListener('visibilitychange', () => {
  if (!document.hidden) doubt();
});
supabase.auth.onAuthStateChange((event) => {
  if (event === 'TOKEN_REFRESHED') setTimeout(doubt);
});

// A machine that slept fires no event on waking, but its clock jumps.
let lastPulse = Date.now();
setInterval(() => {
  if (!document.hidden && Math.abs(Date.now() - lastPulse) > PULSE_MS * 3) doubt();
  lastPulse = Date.now();
}, PULSE_MS);

let leaveOwnTopic: (() => void) | undefined;

function listenToOwnTopic(): void {
  const userId = store.get(userIdAtom);
  leaveOwnTopic?.();
  leaveOwnTopic = userId
    ? transport.listen(`user:${userId}`, {
        onMessage: accessChanged,
        onJoined: (joined) => joined && accessChanged(),
      })
    : undefined;
}

store.sub(userIdAtom, listenToOwnTopic);
listenToOwnTopic();
