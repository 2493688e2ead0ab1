import type { User } from '@supabase/supabase-js';
import { atom } from 'jotai';
import { supabase } from '../backend/supabase.ts';
import { store } from './store.ts';

/** `undefined` until Auth has looked; null when nobody is signed in. */
export const userAtom = atom<User | null | undefined>(undefined);
export const userIdAtom = atom((get) => get(userAtom)?.id);

supabase.auth.onAuthStateChange((event, session) => {
  if (event !== 'INITIAL_SESSION' || session) store.set(userAtom, session?.user ?? null);
  else setTimeout(() => void confirmSignedOut());
});

/** A stored login that cannot be renewed for want of a server is not a lost one. */
async function confirmSignedOut(): Promise<void> {
  const { data, error } = await supabase.auth.getSession();
  if (error?.name === 'AuthRetryableFetchError') setTimeout(() => void confirmSignedOut(), 2000);
  else store.set(userAtom, data.session?.user ?? null);
}
