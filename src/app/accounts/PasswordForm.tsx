import { useState, type ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { showErrorToast, showToast } from '../../ui/toast.ts';
import { supabase } from '../backend/supabase.ts';
import { callAuth, isProblem } from './auth-call.ts';
import { MailNote } from './CodeForm.tsx';
import { CodeField, Form, NewPasswordField, type Entered } from './Form.tsx';
import { ProofFields, signInAfresh } from './proof.tsx';
import { endRecovery } from './recovery.ts';

interface PasswordFormProps {
  email: string;
  /** Without this, the form asks for the current password or an emailed code. */
  isRecovering?: boolean;
  /** There is no current password to ask for. */
  isFirst?: boolean;
  onSaved: () => void;
}

export function PasswordForm({
  email,
  isRecovering,
  isFirst,
  onSaved,
}: PasswordFormProps): ReactNode {
  const [hasCode, setHasCode] = useState(false);
  const proof = isRecovering ? undefined : hasCode ? 'code' : 'password';

  function sendCode(): void {
    callAuth(() => supabase.auth.reauthenticate()).then(() => setHasCode(true), showErrorToast);
  }

  async function save(entered: Entered, signal: AbortSignal): Promise<void> {
    if (proof === 'password') await signInAfresh(email, entered, signal);
    const nonce = proof === 'code' ? entered('code').replaceAll(/\s/g, '') : undefined;
    try {
      const password = entered('password');
      await callAuth(() => supabase.auth.updateUser({ password, nonce }), signal);
    } catch (error) {
      if (isProblem(error, 'reauthentication_needed')) endRecovery();
      throw error;
    }
    showToast(isFirst ? 'Your password is set.' : 'Your password is changed.');
    onSaved();
    endRecovery();
  }

  if (isFirst && !hasCode) {
    return (
      <Stack gap={4}>
        <p className="muted">First confirm that it is you, with a code sent to {email}.</p>
        <MailNote />
        <Button variant="primary" size="lg" onClick={sendCode}>
          Send the code
        </Button>
      </Stack>
    );
  }
  return (
    <Stack>
      <Form submitLabel="Save password" onSubmit={save}>
        {proof === 'code' && <MailNote />}
        {proof === 'code' && <CodeField hint={`From the message to ${email}.`} />}
        {proof === 'password' && <ProofFields />}
        <NewPasswordField />
      </Form>
      {proof && (
        <Button variant="ghost" onClick={sendCode}>
          {hasCode ? 'Send it again' : 'Confirm with an emailed code instead'}
        </Button>
      )}
    </Stack>
  );
}
