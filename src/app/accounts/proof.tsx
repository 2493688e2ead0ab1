/** Auth changes a password or an address only for someone who has just signed in. */
import { createClient } from '@supabase/supabase-js';
import type { ReactNode } from 'react';
import { config } from '../backend/config.ts';
import { supabase } from '../backend/supabase.ts';
import { callAuth, isProblem } from './auth-call.ts';
import { PasswordField, type Entered } from './Form.tsx';
import { FactorFields } from './second-factor/FactorFields.tsx';
import { factorsOf, passFactor } from './second-factor/factors.ts';
import { usePresentUser } from './use-present-user.ts';

export function ProofFields({ hint }: { hint?: string }): ReactNode {
  return (
    <>
      <PasswordField label="Current password" name="current" hint={hint} />
      <FactorFields factors={factorsOf(usePresentUser())} />
    </>
  );
}

/** Signs in on the side, so that the page keeps its session until the new one has passed its factor. */
export async function signInAfresh(
  email: string,
  entered: Entered,
  signal: AbortSignal,
): Promise<void> {
  const side = createClient(config.supabaseUrl, config.supabaseKey, {
    auth: {
      storageKey: `tallywall-proof-${Date.now()}`,
      persistSession: false,
      autoRefreshToken: false,
      detectSessionInUrl: false,
    },
  });
  const credentials = { email, password: entered('current') };
  const { data } = await callAuth(() => side.auth.signInWithPassword(credentials), signal).catch(
    (error: unknown) => {
      const isWrong = isProblem(error, 'invalid_credentials');
      throw isWrong ? new Error('That is not your current password. Try again.') : error;
    },
  );
  if (factorsOf(data.user).length > 0) await passFactor(entered, signal, side);
  const { session } = (await callAuth(() => side.auth.getSession(), signal)).data;
  await callAuth(() => supabase.auth.refreshSession(session!), signal);
}
