import { isAuthRetryableFetchError } from '@supabase/supabase-js';
import { newId } from '../../model/id.ts';
import { supabase } from '../backend/supabase.ts';

const SECRET_KEY = 'tallywall-screen-secret';

function keptSecret(): string {
  const fresh = newId() + newId();
  try {
    if (!localStorage.getItem(SECRET_KEY)) localStorage.setItem(SECRET_KEY, fresh);
    return localStorage.getItem(SECRET_KEY) ?? fresh;
  } catch {
    // A browser that stores nothing stays paired for as long as the page is open.
    return fresh;
  }
}

/** Says which screen this is, whatever becomes of its login. */
export const secret = keptSecret();

async function signIn(): Promise<void> {
  const { error } = await supabase.auth.signInAnonymously();
  if (error) throw error;
}

export async function ensureLogin(): Promise<void> {
  const { data, error } = await supabase.auth.getSession();
  if (isAuthRetryableFetchError(error)) throw error;
  if (!data.session) await signIn();
}

/** For a token that the server turned down, though it looked good from here. */
export async function renewLogin(): Promise<void> {
  const { error } = await supabase.auth.refreshSession();
  if (error && !isAuthRetryableFetchError(error)) await signIn();
}
