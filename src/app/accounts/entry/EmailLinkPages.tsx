import type { EmailOtpType } from '@supabase/supabase-js';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { supabase } from '../../backend/supabase.ts';
import { callAuth } from '../auth-call.ts';
import { CodeForm, MailNote } from '../CodeForm.tsx';
import { EmailField, Form, type Entered } from '../Form.tsx';
import { EntryPage } from './EntryPage.tsx';
import { returnAddress, withNext } from './next-page.ts';

export function EmailLinkPage(): ReactNode {
  const options = { shouldCreateUser: false, emailRedirectTo: returnAddress('/sign-in') };
  return (
    <AskForLink
      title="Sign in without a password"
      type="email"
      send={(email, signal) =>
        callAuth(() => supabase.auth.signInWithOtp({ email, options }), signal)
      }
    />
  );
}

export function RecoverPage(): ReactNode {
  const options = { redirectTo: returnAddress('/new-password') };
  return (
    <AskForLink
      title="Reset your password"
      type="recovery"
      send={(email, signal) =>
        callAuth(() => supabase.auth.resetPasswordForEmail(email, options), signal)
      }
    />
  );
}

interface AskForLinkProps {
  title: string;
  type: EmailOtpType;
  send: (email: string, signal?: AbortSignal) => Promise<unknown>;
}

function AskForLink({ title, type, send }: AskForLinkProps): ReactNode {
  const [sentTo, setSentTo] = useState<string>();

  async function ask(entered: Entered, signal: AbortSignal): Promise<void> {
    await send(entered('email'), signal);
    setSentTo(entered('email'));
  }

  return (
    <EntryPage
      title={title}
      description={!sentTo && 'If the address has an account, it gets a link and a code.'}
      footer={<Link href={withNext('/sign-in')}>Back to signing in</Link>}
    >
      {sentTo ? (
        <CodeForm email={sentTo} type={type} resend={() => send(sentTo)} />
      ) : (
        <Form submitLabel="Send the link" onSubmit={ask}>
          <MailNote />
          <EmailField />
        </Form>
      )}
    </EntryPage>
  );
}
