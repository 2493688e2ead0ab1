import { useState, type ReactNode } from 'react';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { showErrorToast, showToast } from '../../../ui/toast.ts';
import { supabase } from '../../backend/supabase.ts';
import { AuthProblem, callAuth } from '../auth-call.ts';
import { CodeForm, MailNote } from '../CodeForm.tsx';
import { returnAddress } from '../entry/next-page.ts';
import {
  CodeField,
  EmailField,
  Form,
  NewPasswordField,
  PasswordField,
  type Entered,
} from '../Form.tsx';

interface Props {
  /** The account's present address. */
  email: string;
  onClose: () => void;
}

async function checkPassword(email: string, password: string, signal: AbortSignal): Promise<void> {
  try {
    await callAuth(() => supabase.auth.signInWithPassword({ email, password }), signal);
  } catch (error) {
    const isWrong = error instanceof AuthProblem && error.code === 'invalid_credentials';
    throw isWrong ? new Error('That is not your current password. Try again.') : error;
  }
}

export function PasswordDialog({ email, onClose }: Props): ReactNode {
  const [hasCode, setHasCode] = useState(false);

  function sendCode(): void {
    callAuth(() => supabase.auth.reauthenticate()).then(() => setHasCode(true), showErrorToast);
  }

  async function change(entered: Entered, signal: AbortSignal): Promise<void> {
    if (!hasCode) await checkPassword(email, entered('current'), signal);
    const nonce = hasCode ? entered('code').trim() : undefined;
    await callAuth(
      () => supabase.auth.updateUser({ password: entered('password'), nonce }),
      signal,
    );
    showToast('Your password is changed.');
    onClose();
  }

  return (
    <Dialog size="sm" title="Change your password" onClose={onClose}>
      <Stack>
        <Form submitLabel="Save password" onSubmit={change}>
          {hasCode && <MailNote />}
          {hasCode ? (
            <CodeField hint={`From the message to ${email}.`} />
          ) : (
            <PasswordField label="Current password" name="current" />
          )}
          <NewPasswordField />
        </Form>
        <Button variant="ghost" onClick={sendCode}>
          {hasCode ? 'Send it again' : 'Confirm with an emailed code instead'}
        </Button>
      </Stack>
    </Dialog>
  );
}

export function EmailDialog({ email, onClose }: Props): ReactNode {
  const [wanted, setWanted] = useState<string>();

  function askFor(address: string, signal?: AbortSignal): Promise<unknown> {
    const options = { emailRedirectTo: returnAddress('/sign-in', '/settings/account') };
    return callAuth(() => supabase.auth.updateUser({ email: address }, options), signal);
  }

  async function change(entered: Entered, signal: AbortSignal): Promise<void> {
    const address = entered('email').toLowerCase();
    if (address === email) throw new Error('That is the address you have now.');
    await checkPassword(email, entered('password'), signal);
    await askFor(address, signal);
    setWanted(address);
  }

  return (
    <Dialog size="sm" title="Change your address" onClose={onClose}>
      {wanted ? (
        <CodeForm
          email={wanted}
          type="email_change"
          resend={() => askFor(wanted)}
          onVerified={onClose}
        />
      ) : (
        <Form submitLabel="Send the link" onSubmit={change}>
          <EmailField label="New email" />
          <PasswordField label="Current password" hint="If you have none yet, set one first." />
        </Form>
      )}
    </Dialog>
  );
}
