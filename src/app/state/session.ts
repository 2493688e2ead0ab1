import type { Session } from '@supabase/supabase-js';
import { atom } from 'jotai';
import { supabase } from '../backend/supabase.ts';
import { store } from './store.ts';

/** `undefined` until Auth has looked; null when nobody is signed in. */
export const sessionAtom = atom<Session | null | undefined>(undefined);

export const owesFactorAtom = atom((get) => {
  const session = get(sessionAtom);
  if (!session?.user.factors?.some(({ status }) => status === 'verified')) return false;
  const claims = session.access_token.split('.')[1]!.replaceAll('-', '+').replaceAll('_', '/');
  return (JSON.parse(atob(claims)) as { aal?: string }).aal !== 'aal2';
});

/** Nobody until the second factor is passed, so that nothing is asked or sent before then. */
export const userAtom = atom((get) => {
  const session = get(sessionAtom);
  return session && (get(owesFactorAtom) ? null : session.user);
});
export const userIdAtom = atom((get) => get(userAtom)?.id);

supabase.auth.onAuthStateChange((event, session) => {
  if (event !== 'INITIAL_SESSION' || session) store.set(sessionAtom, session);
  else setTimeout(() => void confirmSignedOut());
});

/** A stored login that cannot be renewed for want of a server is not a lost one. */
async function confirmSignedOut(): Promise<void> {
  const { data, error } = await supabase.auth.getSession();
  if (error?.name === 'AuthRetryableFetchError') setTimeout(() => void confirmSignedOut(), 2000);
  else store.set(sessionAtom, data.session);
}
