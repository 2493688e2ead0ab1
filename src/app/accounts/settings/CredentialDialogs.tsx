import { useEffect, useState, type ReactNode } from 'react';
import { Dialog } from '../../../ui/Dialog.tsx';
import { showToast } from '../../../ui/toast.ts';
import { supabase } from '../../backend/supabase.ts';
import { callAuth } from '../auth-call.ts';
import { CodeForm } from '../CodeForm.tsx';
import { returnAddress } from '../entry/next-page.ts';
import { EmailField, Form, type Entered } from '../Form.tsx';
import { PasswordForm } from '../PasswordForm.tsx';
import { ProofFields, signInAfresh } from '../proof.tsx';

interface Props {
  /** The account's present address. */
  email: string;
  onClose: () => void;
}

export function PasswordDialog({
  email,
  isFirst,
  onClose,
}: Props & { isFirst: boolean }): ReactNode {
  return (
    <Dialog size="sm" title={isFirst ? 'Set a password' : 'Change your password'} onClose={onClose}>
      <PasswordForm email={email} isFirst={isFirst} onSaved={onClose} />
    </Dialog>
  );
}

export function EmailDialog({ email, onClose }: Props): ReactNode {
  const [wanted, setWanted] = useState<string>();
  const options = { emailRedirectTo: returnAddress('/sign-in', '/settings/account') };

  async function change(entered: Entered, signal: AbortSignal): Promise<void> {
    const address = entered('email').toLowerCase();
    if (address === email) throw new Error('That is the address you have now.');
    await signInAfresh(email, entered, signal);
    await callAuth(() => supabase.auth.updateUser({ email: address }, options), signal);
    setWanted(address);
  }

  // By the code, or by the link in another tab.
  const isChanged = email === wanted;
  useEffect(() => {
    if (isChanged) onClose();
  }, [isChanged, onClose]);

  return (
    <Dialog size="sm" title="Change your address" onClose={onClose}>
      {wanted ? (
        <CodeForm
          email={wanted}
          type="email_change"
          resend={() =>
            callAuth(() => supabase.auth.resend({ type: 'email_change', email, options }))
          }
          onVerified={() => showToast('Your address is changed.')}
        />
      ) : (
        <Form submitLabel="Send the link" onSubmit={change}>
          <EmailField label="New email" />
          <ProofFields hint="If you have none yet, set one first." />
        </Form>
      )}
    </Dialog>
  );
}
