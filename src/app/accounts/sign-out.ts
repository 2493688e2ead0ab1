import { atom } from 'jotai';
import { navigate } from 'wouter/use-browser-location';
import { LOGIN_STORAGE_KEY, supabase } from '../live/backend.ts';
import { userIdAtom } from '../live/session.ts';
import { store } from '../live/store.ts';
import { callAuth } from './auth-call.ts';

/** Why the person is being asked to sign in, when they did not choose to be. */
export const signInReasonAtom = atom<string | undefined>(undefined);
export const isRestartingAtom = atom(false);

export function countOfEdits(count: number): string {
  return count === 1 ? '1 edit' : `${count.toLocaleString()} edits`;
}

/** A second login starts from a fresh page, so that nothing of the first one's is left in memory. */
export function watchSignOuts(): void {
  let hasHadUser = store.get(userIdAtom) !== undefined;
  store.sub(userIdAtom, () => {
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
  if (error) {
    localStorage.removeItem(LOGIN_STORAGE_KEY);
    await supabase.auth.signOut({ scope: 'local' });
  }
  leaveFor(thenTo);
}

export async function signOutEverywhere(): Promise<void> {
  await callAuth(() => supabase.auth.signOut({ scope: 'global' }));
  leaveFor('/sign-in');
}

function leaveFor(path: string): void {
  store.set(signInReasonAtom, undefined);
  navigate(path, { replace: true });
}
