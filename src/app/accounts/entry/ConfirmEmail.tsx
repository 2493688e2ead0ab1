import type { ReactNode } from 'react';
import { supabase } from '../../backend/supabase.ts';
import { callAuth } from '../auth-call.ts';
import { CodeForm } from '../CodeForm.tsx';
import { returnAddress } from './next-page.ts';

export function ConfirmEmail({ email, next }: { email: string; next: string }): ReactNode {
  const options = { emailRedirectTo: returnAddress('/sign-in', next) };
  const resend = (): Promise<unknown> =>
    callAuth(() => supabase.auth.resend({ type: 'signup', email, options }));
  return <CodeForm email={email} type="signup" resend={resend} />;
}
