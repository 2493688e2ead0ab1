import type { EmailOtpType } from '@supabase/supabase-js';
import type { ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { showErrorToast, showToast } from '../../ui/toast.ts';
import { config } from '../backend/config.ts';
import { supabase } from '../backend/supabase.ts';
import { callAuth } from './auth-call.ts';
import { CodeField, Form, type Entered } from './Form.tsx';

interface CodeFormProps {
  email: string;
  type: EmailOtpType;
  resend: () => Promise<unknown>;
  onVerified?: () => void;
}

/** The second step of whatever sends a message with a link and a code. */
export function CodeForm({ email, type, resend, onVerified }: CodeFormProps): ReactNode {
  async function verify(entered: Entered, signal: AbortSignal): Promise<void> {
    const token = entered('code').replaceAll(/\s/g, '');
    await callAuth(() => supabase.auth.verifyOtp({ email, token, type }), signal);
    onVerified?.();
  }

  return (
    <Stack>
      <Form submitLabel="Continue" onSubmit={verify}>
        <p className="muted">
          Open the link in the message to <strong>{email}</strong>, or enter its code here.
        </p>
        <MailNote />
        <CodeField />
      </Form>
      <Button
        variant="ghost"
        onClick={() => void resend().then(() => showToast('Sent again.'), showErrorToast)}
      >
        Send it again
      </Button>
    </Stack>
  );
}

export function MailNote(): ReactNode {
  if (config.mail !== 'console') return null;
  return (
    <Notice>
      This server sends no mail. It prints each message on its console, so ask whoever runs it.
    </Notice>
  );
}
