import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { supabase } from '../../backend/supabase.ts';
import { callAuth } from '../auth-call.ts';
import { EmailField, Form, type Entered } from '../Form.tsx';
import { EntryPage } from './EntryPage.tsx';
import { returnAddress, withNext } from './next-page.ts';

async function leaveForProvider(entered: Entered, signal: AbortSignal): Promise<void> {
  const domain = entered('email').replace(/.*@/, '').toLowerCase();
  const options = { redirectTo: returnAddress('/sign-in') };
  await callAuth(() => supabase.auth.signInWithSSO({ domain, options }), signal);
}

export function SsoPage(): ReactNode {
  return (
    <EntryPage
      title="Single sign-on"
      description="Your address says which company to ask."
      footer={<Link href={withNext('/sign-in')}>Back to signing in</Link>}
    >
      <Form submitLabel="Continue" onSubmit={leaveForProvider}>
        <EmailField label="Work email" />
      </Form>
    </EntryPage>
  );
}
