import { isAuthApiError } from '@supabase/supabase-js';
import { atom } from 'jotai';
import { navigate } from 'wouter/use-browser-location';
import { LOGIN_STORAGE_KEY, supabase } from '../backend/supabase.ts';
import { client } from '../state/client.ts';
import { owesFactorAtom, userIdAtom } from '../state/session.ts';
import { store } from '../state/store.ts';
import { callAuth } from './auth-call.ts';

/** Why the person is being asked to sign in, when they did not choose to be. */
export const signInReasonAtom = atom<string | undefined>(undefined);
export const isRestartingAtom = atom(false);

/** A second login starts from a fresh page, so that nothing of the first one's is left in memory. */
export function watchSignOuts(): void {
  let hasHadUser = store.get(userIdAtom) !== undefined;
  store.sub(userIdAtom, () => {
    if (store.get(owesFactorAtom)) return;
    if (!store.get(userIdAtom)) {
      store.set(signInReasonAtom, 'Your session has ended. Sign in again; your edits are kept.');
    } else if (hasHadUser) {
      store.set(isRestartingAtom, true);
      location.reload();
    }
    hasHadUser = true;
  });
}

/** Signs out of this browser, even if the server cannot be told. */
export async function signOut({ thenTo = '/sign-in' } = {}): Promise<void> {
  const { error } = await supabase.auth.signOut({ scope: 'local' });
  if (error) await forgetLogin();
  leaveFor(thenTo);
}

/**
 * For a token that the server refuses before its time, as when the account was disabled or the
 * data replaced. supabase-js would go on sending it until it expired.
 */
export async function renewOrForgetLogin(): Promise<void> {
  const { error } = await supabase.auth.refreshSession();
  if (isAuthApiError(error) && error.status !== 429) await forgetLogin();
}

/** With nothing stored, signing out needs no server and still tells every tab. */
async function forgetLogin(): Promise<void> {
  localStorage.removeItem(LOGIN_STORAGE_KEY);
  await supabase.auth.signOut({ scope: 'local' });
}

export async function signOutEverywhere(signal: AbortSignal): Promise<void> {
  await client.request('expire_mailed_links', {}, { signal });
  await callAuth(() => supabase.auth.signOut({ scope: 'global' }), signal);
  leaveFor('/sign-in');
}

function leaveFor(path: string): void {
  store.set(signInReasonAtom, undefined);
  navigate(path, { replace: true });
}
