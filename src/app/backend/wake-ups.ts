import { supabase } from './supabase.ts';

const PULSE_MS = 5000;

/** Calls back whenever this page may have missed messages, or asking again may now succeed. */
export function onWakeUp(listener: () => void): void {
  addEventListener('online', listener);
  addEventListener('offline', listener);
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) listener();
  });
  supabase.auth.onAuthStateChange((event) => {
    if (event === 'TOKEN_REFRESHED') setTimeout(listener);
  });

  // A machine that slept fires no event on waking, but its clock jumps.
  let lastPulse = Date.now();
  setInterval(() => {
    if (!document.hidden && Math.abs(Date.now() - lastPulse) > PULSE_MS * 3) listener();
    lastPulse = Date.now();
  }, PULSE_MS);
}
