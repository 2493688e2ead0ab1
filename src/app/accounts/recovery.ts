import { atomWithStorage, RESET } from 'jotai/utils';
import { supabase } from '../backend/supabase.ts';
import { store } from '../state/store.ts';

/** As long as the embedded server takes a sign-in for proof. */
const RECOVERY_MS = 15 * 60 * 1000;

/** Shared by every tab, since a link opens in another than the one that asked for it. */
export const recoveryEndsAtom = atomWithStorage('tallywall-recovery-ends', 0, undefined, {
  getOnInit: true,
});

/** A recovery's link or code has just been accepted, and stands in for the current password. */
export function beginRecovery(): void {
  store.set(recoveryEndsAtom, Date.now() + RECOVERY_MS);
}

export function endRecovery(): void {
  store.set(recoveryEndsAtom, RESET);
}

export function watchRecoveries(): void {
  supabase.auth.onAuthStateChange((event) => {
    if (event === 'PASSWORD_RECOVERY') beginRecovery();
    if (event === 'SIGNED_OUT') endRecovery();
  });
}
